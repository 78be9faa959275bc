"""The command line, a module a verb. Modules import the library inside commands, so that help is instant."""
