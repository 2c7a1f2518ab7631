cldiverge_SOURCES += \
	tools/shard/code_result.c tools/shard/code_result.h \
	tools/shard/code_setting.c tools/shard/code_setting.h \
	tools/shard/codec.c tools/shard/codec.h \
	tools/shard/combine.c \
	tools/shard/muster.c tools/shard/muster.h \
	tools/shard/sharding.c tools/shard/sharding.h \
	tools/shard/transcript.c tools/shard/transcript.h
