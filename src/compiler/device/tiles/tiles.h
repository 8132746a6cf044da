// <clcuda/tiles.h>: collectives for which each work-item brings several items, on any device.
// doc/collectives.md is the manual. Every work-item of the group must reach each call.
#ifndef CLCUDA_TILES_H
#define CLCUDA_TILES_H

#include <clcuda/tiles/adjacent.h>
#include <clcuda/tiles/histogram.h>
#include <clcuda/tiles/merge_sort.h>
#include <clcuda/tiles/radix_sort.h>
#include <clcuda/tiles/reduce.h>
#include <clcuda/tiles/scan.h>
#include <clcuda/tiles/tile.h>

#endif
