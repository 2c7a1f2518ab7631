/*
 * Takes launches out of a capture, for a person or a program that does not have cldiverge.
 *
 * launch_iter gives the selected launches one at a time. For a full capture it only reads; a light
 * capture is first replayed, to regenerate the bytes that it left out. Each launch then becomes one
 * of three things:
 *
 *   reproducer/  a stand-alone C program, described in reproducer/generator.h
 *   npy          NumPy arrays of its arguments, typed as a comparison would type them
 *   subset       a launch of a new, smaller capture
 *
 * folder writes the files of the first two, and never outside the user's folder. expected_result
 * finds the same launch in the capture of --expect-from.
 *
 * Builds, memory layout and types come from the code that replay uses (replay/runner and
 * lib/compare), so an export shows the launch that a replay would run. Every name and text in a
 * capture is untrusted, and must become neither code nor a path.
 */
#pragma once

#include "replay/export/folder.h"
#include "replay/export/launch_iter.h"
#include "replay/export/npy.h"
#include "replay/export/reproducer/generator.h"
#include "replay/export/subset.h"
