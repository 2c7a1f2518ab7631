noinst_LIBRARIES += libdriver.a
libdriver_a_SOURCES = \
	driver/describe.c driver/describe.h \
	driver/digester.c driver/digester.h \
	driver/include_names.c driver/include_names.h \
	driver/includes.c driver/includes.h \
	driver/entry_points.h \
	driver/loss_socket.c driver/loss_socket.h \
	driver/process.c driver/process.h \
	driver/recording.c driver/recording.h \
	driver/settings.c driver/settings.h \
	driver/sightings.c driver/sightings.h \
	driver/status.c driver/status.h
