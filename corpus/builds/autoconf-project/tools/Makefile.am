AM_CPPFLAGS = -I$(top_srcdir)/lib
LDADD = ../lib/libramp.a

bin_PROGRAMS = last total
last_SOURCES = last.cpp
total_SOURCES = total.cpp
