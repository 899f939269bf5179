SUBDIRS = lib tools
