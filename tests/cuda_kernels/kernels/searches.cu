// Graphs, dynamic programming, clustering, sorting and hashing.
#include <float.h>

typedef unsigned int uint;

struct Node {
    int firstEdge;
    int degree;
};

// One level of a breadth-first search. Nodes of the frontier count as visited.
__global__ void expand_frontier(const Node *nodes, const int *edges, bool *frontier, bool *next,
                                const bool *visited, int *depth, int level, int count) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v < count && frontier[v]) {
        frontier[v] = false;
        for (int e = nodes[v].firstEdge; e < nodes[v].firstEdge + nodes[v].degree % 8; e++) {
            int w = edges[e];
            if (!visited[w]) {
                depth[w] = level + 1;
                next[w] = true;
            }
        }
    }
}

__global__ void relax_edges(const int *offsets, const int *targets, const unsigned char *lengths,
                            const uint *distance, uint *improved, bool *changed, int count) {
    const int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= count)
        return;
    for (const int *edge = targets + offsets[v]; edge != targets + offsets[v + 1]; ++edge) {
        const uint through = distance[v] + lengths[edge - targets];
        if (through < atomicMin(&improved[*edge], through))
            *changed = true;
    }
}

#define ALIGN_TILE 16

__device__ __host__ int best(int a, int b) {
    return a > b ? a : b;
}
__device__ __host__ int best(int a, int b, int c) {
    return best(best(a, b), c);
}

// Needleman-Wunsch for a batch of pairs: the tiles of one antidiagonal, each swept in waves.
__global__ void align_tiles(const int *similarity, int *score, int cols, int penalty,
                            int diagonal) {
    __shared__ int s[ALIGN_TILE + 1][ALIGN_TILE + 1];
    __shared__ int match[ALIGN_TILE][ALIGN_TILE];
    const int tx = threadIdx.x;
    const int corner =
        blockIdx.y * cols * cols + ALIGN_TILE * (cols * (diagonal - blockIdx.x) + blockIdx.x);

    if (tx == 0)
        s[0][0] = score[corner];
    s[0][tx + 1] = score[corner + tx + 1];
    s[tx + 1][0] = score[corner + cols * (tx + 1)];
    for (int row = 0; row < ALIGN_TILE; row++)
        match[row][tx] = similarity[corner + cols * (row + 1) + tx + 1];
    __syncthreads();

    for (int wave = 0; wave < 2 * ALIGN_TILE - 1; wave++) {
        int x = tx + 1, y = wave - tx + 1;
        if (y >= 1 && y <= ALIGN_TILE)
            s[y][x] = best(s[y - 1][x - 1] + match[y - 1][x - 1], s[y][x - 1] - penalty,
                           s[y - 1][x] - penalty);
        __syncthreads();
    }
    for (int row = 1; row <= ALIGN_TILE; row++)
        score[corner + cols * row + tx + 1] = s[row][tx + 1];
}

template <typename T> __device__ void exchange(T &a, T &b) {
    T kept = a;
    a = b;
    b = kept;
}

// The cheapest way down `rows` rows of a wall. Blocks overlap by that many columns.
__global__ void cheapest_path(int rows, const int *wall, const int *start, int *finish, int cols) {
    __shared__ int first[128], second[128];
    int *previous = first, *current = second;
    const int tx = threadIdx.x;
    const int x = (128 - 2 * rows) * blockIdx.x - rows + tx;
    const bool inside = x >= 0 && x < cols;

    previous[tx] = inside ? start[x] : 1 << 30;
    __syncthreads();
    for (int row = 0; row < rows; row++) {
        int cost = previous[tx];
        if (inside && tx > row && tx < 127 - row)
            cost = min(cost, min(previous[tx - 1], previous[tx + 1])) + wall[row * cols + x];
        current[tx] = cost;
        exchange(previous, current);
        __syncthreads();
    }
    if (inside && tx >= rows && tx < 128 - rows)
        finish[x] = previous[tx];
}

namespace cluster {
namespace metric {
struct Euclidean {
    __device__ static float term(float a, float b) {
        return (a - b) * (a - b);
    }
};
} // namespace metric

template <int FEATURES, class Metric = metric::Euclidean> class Point {
  public:
    __device__ Point(const float *column, int pitch) {
        for (int f = 0; f < FEATURES; f++)
            this->feature[f] = column[f * pitch];
    }
    __device__ float distanceTo(const float *centre) const;

  private:
    float feature[FEATURES];
};

template <int FEATURES, class Metric>
__device__ float Point<FEATURES, Metric>::distanceTo(const float *centre) const {
    float sum = 0.0f;
    for (int f = 0; f < FEATURES; f++)
        sum += Metric::term(feature[f], centre[f]);
    return sum;
}

template <int FEATURES>
__global__ void assign(const float *features, int points, const float *centres, int clusters,
                       int *membership, int *moved) {
    const int id = blockIdx.x * blockDim.x + threadIdx.x;
    bool changed = false;
    if (id < points) {
        const Point<FEATURES> point(features + id, points);
        float nearest = FLT_MAX;
        int choice = -1;
        for (int c = 0; c < clusters; c++) {
            const float distance = point.distanceTo(&centres[c * FEATURES]);
            if (distance < nearest) {
                nearest = distance;
                choice = c;
            }
        }
        changed = membership[id] != choice;
        membership[id] = choice;
    }
    const int count = __syncthreads_count(changed);
    if (threadIdx.x == 0)
        atomicAdd(moved, count);
}
} // namespace cluster

#define SORT_LIMIT 256U

__device__ inline void comparator(uint &keyA, uint &valueA, uint &keyB, uint &valueB, bool rising) {
    if ((keyA > keyB) == rising) {
        exchange(keyA, keyB);
        exchange(valueA, valueB);
    }
}

__global__ void bitonic_sort(uint *keys, uint *values, bool rising) {
    __shared__ uint k[SORT_LIMIT], v[SORT_LIMIT];
    keys += blockIdx.x * SORT_LIMIT;
    values += blockIdx.x * SORT_LIMIT;
    for (uint i = threadIdx.x; i < SORT_LIMIT; i += SORT_LIMIT / 2)
        k[i] = keys[i], v[i] = values[i];

    for (uint size = 2; size <= SORT_LIMIT; size <<= 1) {
        const bool direction = rising ^ ((threadIdx.x & (size / 2)) != 0);
        for (uint stride = size / 2; stride > 0; stride >>= 1) {
            __syncthreads();
            uint at = 2 * threadIdx.x - (threadIdx.x & (stride - 1));
            comparator(k[at], v[at], k[at + stride], v[at + stride], direction);
        }
    }
    __syncthreads();
    for (uint i = threadIdx.x; i < SORT_LIMIT; i += SORT_LIMIT / 2)
        keys[i] = k[i], values[i] = v[i];
}

template <bool inclusive, typename T> __device__ int rankIn(const T *sorted, int length, T value) {
    int low = 0;
    while (length > 0) {
        const int half = length >> 1;
        if (inclusive ? sorted[low + half] <= value : sorted[low + half] < value) {
            low += half + 1;
            length -= half + 1;
        } else {
            length = half;
        }
    }
    return low;
}

__global__ void merge_by_rank(const int *a, const int *b, int *merged, int length) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < length) {
        merged[i + rankIn<false>(b, length, a[i])] = a[i];
        merged[i + rankIn<true>(a, length, b[i])] = b[i];
    }
}

namespace {
enum class Probe : unsigned char { Inserted, Present, Taken };
constexpr uint kEmpty = 0;

struct HashSet {
    uint *slots;
    uint mask;

    __device__ static uint hash(uint key) {
        key = (key ^ key >> 16) * 0x45d9f3bu;
        return __brev(key) ^ key >> 13;
    }
    __device__ Probe tryAt(uint slot, uint key) {
        const uint seen = atomicCAS(&slots[slot & mask], kEmpty, key);
        return seen == kEmpty ? Probe::Inserted : seen == key ? Probe::Present : Probe::Taken;
    }
    __device__ bool insert(uint key) {
        for (uint slot = hash(key);; slot++) {
            switch (tryAt(slot, key)) {
            case Probe::Inserted: return true;
            case Probe::Present: return false;
            default: break;
            }
        }
    }
};
} // namespace

__global__ void count_distinct(const uint *keys, uint n, uint *table, uint capacity,
                               uint *byResidue) {
    HashSet set = {table, capacity - 1};
    const uint i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && set.insert(keys[i]))
        atomicAdd(byResidue + keys[i] % 1024, 1u);
}
