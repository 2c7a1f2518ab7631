"""OpenCV: dlopen, a cache of binaries, and floats behind uchar pointers."""

import zlib

import cv2
import numpy as np

picture = np.random.default_rng(7).integers(0, 256, (96, 128, 3), np.uint8)
grey = cv2.cvtColor(cv2.UMat(picture), cv2.COLOR_RGB2GRAY)
scaled = cv2.multiply(grey, 1 / 256, dtype=cv2.CV_32F)
smooth = cv2.resize(cv2.GaussianBlur(scaled, (5, 5), 1.2), (80, 60))
assert cv2.ocl.useOpenCL()
print(zlib.crc32(smooth.get()))
