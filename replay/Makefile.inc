noinst_LIBRARIES += libreplay.a
