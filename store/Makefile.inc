noinst_LIBRARIES += libstore.a
libstore_a_SOURCES = \
	store/annotations.h \
	store/bounds.h \
	store/census.c store/census.h \
	store/check.c store/check.h \
	store/chunk_reader.c store/chunk_reader.h \
	store/chunk_writer.c store/chunk_writer.h \
	store/content.c store/content.h \
	store/database.c store/database.h \
	store/digest.c store/digest.h store/digest_xxh3.h \
	store/failed_call.h \
	store/guard.c store/guard.h \
	store/lock.c store/lock.h \
	store/reader.c store/reader.h store/reader_private.h \
	store/records.c store/records.h \
	store/rows.c store/rows.h \
	store/schema.c store/schema.h \
	store/stream.c store/stream.h \
	store/table.c store/table.h \
	store/validate.c store/validate.h \
	store/vfs.c store/vfs.h \
	store/writer.c store/writer.h
STORE = libstore.a libbase.a

if X86_64
noinst_LIBRARIES += libdigest_avx2.a
libdigest_avx2_a_SOURCES = store/digest_avx2.c
libdigest_avx2_a_CFLAGS = $(AM_CFLAGS) -mavx2
STORE += libdigest_avx2.a
endif
