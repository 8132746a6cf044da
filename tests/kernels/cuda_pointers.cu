// clang-format off
// Pointers of CUDA C, which on OpenCL must each get an address space. The kernel runs as one thread.
// It leaves the first failing line in out[0], and counts its checks in out[1]. `in` holds 100, 101...
// and `one` is 1, but the compiler cannot know that.
#define CHECK(...) do { out[1]++; if (!(__VA_ARGS__) && !out[0]) out[0] = __LINE__; } while (0)
#define PART(name) __device__ void name(int *out, int *in, int *tile, int one)

static __constant__ int table[4] = {300, 301, 302, 303};
__device__ int stored[2] = {500, 501};

template <class T> __device__ void exchange(T &a, T &b) { T kept = a; a = b; b = kept; }
__device__ int total(const int *items, int count) {
    int sum = 0;
    if (!items) goto done;
    while (count--) sum += *items++;
done:
    return sum;
}
__device__ int *after(int *item) { return item + 1; }
__device__ int &second(int *items) { return *after(items); }
__device__ void point(int **pointer, int *to) { *pointer = to; }
__device__ int through_void(void *pointer) { return **(int **)pointer; }
__device__ int corner(int (*rows)[2]) { return rows[1][1]; }

PART(plain_pointers) {
    int own[4] = {400, 401, 402, 403};
    CHECK(total(in, 2) == 201 && total(tile, 2) == 401 && total(table, 2) == 601);
    CHECK(total(own, 2) == 801 && total(stored, 2) == 1001 && total(nullptr, 2) == 0);
    int *later, *maybe = nullptr;
    later = tile + one;
    if (one) maybe = later + 1;
    CHECK(*later == 201 && maybe != nullptr && *maybe == 202 && maybe - later == 1 && later < maybe);
    int *a = tile, *b = tile + 2, *c = in, *d = in + 3;
    exchange(a, b), exchange(c, d);
    CHECK(*a == 202 && *b == 200 && *c == 103 && *d == 100);
    CHECK(second(in) == 101 && second(tile) == 201 && *after(after(own)) == 402);
    second(own) = 7;
    point(&a, tile + 3), point(&c, in + 2);
    CHECK(own[1] == 7 && through_void(&a) == 203 && through_void(&c) == 102);
    int *rows[2] = {tile, tile + 2}, **row = rows;
    CHECK(row[one][1] == 203 && **++row == 202 && (one ? rows[0] : rows[1]) == tile);
    CHECK(corner((int (*)[2])tile) == 203 && corner((int (*)[2])(void *)in) == 103);
    CHECK(*(int *)((char *)tile + 4) == 201 && *(const int *)((const char *)table + 8) == 302);
    CHECK(tile != in && !(own == in) && (tile < in) != (in < tile));
}

PART(addresses_as_integers) {
    CHECK((size_t)tile % 16 == 0 && ((size_t)(in + 1) & 7) == 4);
    CHECK(*(int *)(((size_t)(tile + 1) + 15) & ~15) == 204);
    size_t address = (size_t)(in + one);
    address = (address + 7) / 8 * 8;
    address += 4;
    CHECK(*(int *)address == 103);
}

struct Matrix { int width; int *elements; };
__device__ int element(const Matrix matrix, int row, int column) {
    return matrix.elements[row * matrix.width + column];
}
__device__ Matrix from_row(Matrix matrix, int row) {
    Matrix part;
    part.width = matrix.width;
    part.elements = &matrix.elements[row * matrix.width];
    return part;
}

template <class T> struct Span {
    T *first;
    int count;
    __device__ Span(T *items, int length) : first(items), count(length) {}
    __device__ T &operator[](int index) const { return first[index]; }
    __device__ Span tail() const { return Span(first + 1, count - 1); }
};
struct Difference {
    const Span<int> &left, &right;
    __device__ int operator()(int index) const { return left[index] - right[index]; }
};
struct Pair { int *from, *to; };
__device__ void move(const Pair &pair) { *pair.to = *pair.from; }

struct Node { int value; Node *next; };
__device__ int total(const Node *node) {
    int sum = 0;
    for (; node; node = node->next) sum += node->value;
    return sum;
}

template <class Heir> struct Base {
    __device__ int head() { return *static_cast<Heir *>(this)->items; }
};
struct Heir : Base<Heir> { int *items; };
union Either { int *numbers; unsigned *bits; };

PART(pointers_in_structs) {
    Matrix far = {2, in}, near = {2, tile};
    CHECK(element(from_row(far, one), 0, 1) == 103 && element(from_row(near, one), 0, 1) == 203);
    Span<int> global(in, 4), shared(tile, 4);
    CHECK(global.tail()[1] == 102 && shared.tail().tail()[1] == 203);
    const Difference forward = {shared, global}, backward = {global, shared};
    CHECK(forward(one) == 100 && backward(2) == -100);
    int own = 0;
    const Pair load = {in + 1, &own}, store = {&own, tile + 7};
    move(load), move(store);
    CHECK(tile[7] == 101);
    Matrix both[2] = {near, {3, tile + 1}};
    exchange(both[0], both[one]);
    CHECK(element(both[0], 1, 0) == 204 && element(one ? both[1] : near, 1, 0) == 202);

    __shared__ Node chain[2];
    chain[0].value = 1, chain[0].next = &chain[1];
    chain[1].value = 2, chain[1].next = nullptr;
    Node last = {4, nullptr}, first = {8, &last};
    CHECK(total(chain) == 3 && total(&first) == 12);

    Heir near_heir, far_heir;
    near_heir.items = tile, far_heir.items = in;
    Either either;
    either.numbers = tile;
    CHECK(near_heir.head() == 200 && far_heir.head() == 100 && either.bits[one] == 201);
}

struct Counter {
    int count;
    __device__ int doubled() const { return 2 * count; }
    __device__ Counter &step() { count++; return *this; }
};
__constant__ Counter fixed_counter = {30};
__device__ const char *const words[] = {"one", "two"};

__shared__ int *remembered;
__device__ void remember(int *item) { remembered = item; }
__device__ int recall() { return *remembered; }

PART(pointers_in_every_space) {
    __shared__ Counter shared_counter;
    Counter own = {10}, *global_counter = (Counter *)(in + 8);
    shared_counter.count = 20;
    CHECK(own.step().step().doubled() == 24 && shared_counter.step().doubled() == 42);
    CHECK(global_counter->step().doubled() == 218 && fixed_counter.doubled() == 60);
    __shared__ int *lines[2];
    __shared__ Matrix kept;
    lines[0] = in, lines[1] = in + 2;
    kept.width = 2, kept.elements = tile;
    remember(tile + 2);
    CHECK(lines[one][1] == 103 && element(kept, 1, 0) == 202 && recall() == 202);
    int **in_global = (int **)(in + 10);
    in_global[0] = in + 1;
    CHECK(*in_global[one - 1] == 101 && words[one][1] == 'w');
    CHECK(atomicAdd(tile + 6, 2) == 206 && atomicAdd(in + 6, 2) == 106 && tile[6] + in[6] == 316);
}

template <class T> __device__ const T &larger(const T &a, const T &b) { return a < b ? b : a; }
template <class T> __device__ const T &smaller(const T &a, const T &b) {
    if (b < a) return b;
    return a;
}
template <class T> __device__ const T &within(const T &x, const T &low, const T &high) {
    return smaller(larger(x, low), high);
}
__device__ bool operator<(const Counter &a, const Counter &b) { return a.count < b.count; }
__device__ void operator+=(Counter &a, const Counter &b) { a.count += b.count; }
__device__ int next(int &number) { return number++; }

PART(choices_between_spaces) {
    int own = 150, steps = 0;
    CHECK(larger(tile[0], own) == 200 && larger(in[0], own) == 150 && smaller(table[0], 5) == 5);
    CHECK(larger(larger(own, in[1]), tile[1]) == 201 && within(tile[2], in[0], own) == 150);
    CHECK(*(one ? tile : in) == 200 && (!one ? tile : one > 1 ? &own : in)[next(steps) + 1] == 101);
    (one ? own : tile[0]) += next(steps);
    (one ? tile : in)[5] = 9;
    CHECK(own == 151 && steps == 2 && tile[5] == 9 && in[5] == 105);
    CHECK(total(one ? tile : stored, next(steps)) == 401 && steps == 3);
    CHECK(atomicAdd(one ? &tile[4] : &stored[0], 1) == 204 && tile[4] == 205 && stored[0] == 500);
    Counter sum = {1}, *near = (Counter *)tile;
    sum += one ? near[1] : fixed_counter;
    CHECK(sum.count == 202 && larger(sum, near[3]).count == 203);
}

__device__ int *either(int *first, int *second, int which) { return which ? second : first; }

PART(pointers_with_several_spaces) {
    int own[2] = {400, 401}, *all[] = {tile, in, own, nullptr}, *from = in, *to = tile;
    CHECK(total(all[one - 1], 2) == 401 && total(all[one], 2) == 201 && all[2 * one][1] == 401);
    CHECK(all[one - 1] == tile && all[one] != tile && all[2 * one] == own && !all[3 * one]);
    for (int i = 0; i < 3 * one; i++) {
        to[0] = from[0] + 1;
        exchange(from, to);
    }
    CHECK(tile[0] == 103 && in[0] == 102 && from - tile == 0);
    int *before = either(in, tile, one) - 1;
    CHECK(atomicAdd(before + 2, 5) == 201 && tile[1] == 206);
    int &item = one ? own[1] : in[1];
    item++, item *= 1.5f;
    CHECK(own[1] == 603 && in[1] == 101);
    struct Link { Link *next; int value; };
    __shared__ Link last;
    const Link first = {&last, 1};
    last = {nullptr, 2};
    int sum = 0;
    for (const Link *link = &first; link; link = link->next) sum += link->value;
    CHECK(sum == 3);
    char *letters = one ? (char *)"text" : (char *)own;
    CHECK(letters[1] == 'e');
    if (one) letters = (char *)own;
    letters[0] = 0;
    CHECK(own[0] == 256);
}

PART(pointers_that_are_used_again) {
    int own = 7, sum = 0, *p = in;
    CHECK(*p == 100);
    p = tile;
    CHECK(*p == 200);
    for (int i = 0; i < 2 * one; i++) {
        p = in + i;
        sum += *p;
        p = tile + i;
        sum += *p;
    }
    if (one) { p = &own; sum += *p; } else { p = in; sum += *p; }
    switch (one) {
    case 0: p = in; sum += *p; break;
    case 1: p = tile; sum += *p; break;
    }
    CHECK(sum == 809);
    // These must stay one variable.
    p = in, sum = 0;
    for (int i = 0; i < 3 * one; i++) {
        sum += *p;
        p = in + 1 + i;
        if (i == 1) continue;
        p = in + 3;
    }
    CHECK(sum == 305 && *p == 103);
    p = tile;
    switch (one) {
    case 0: p = tile + 1;
    case 1: CHECK(*p == 200); p = tile + 2;
    case 2: CHECK(*p == 202);
    }
    do {
        p = tile + 3;
        if (one) break;
        p = tile;
    } while (one);
    CHECK(*p == 203);
    in = tile;
    CHECK(*in == 200);
}

template <int WHERE> __device__ int staged(int *in, int *tile) {
    int own = 7, *first = WHERE == 1 ? tile : in, *second;
    if (WHERE == 0) second = &own;
    else if (WHERE == 1 || !in) second = first + 1;
    else second = in + 2;
    return *first + *second;
}

PART(choices_that_are_constant) {
    CHECK(staged<0>(in, tile) == 107 && staged<1>(in, tile) == 401 && staged<2>(in, tile) == 202);
    int steps = 0;
    switch (one) {
    case 0: if (false) { case 1: steps++; }
    }
    if (one) goto inside;
    if (true) steps += 10; else { inside: steps += 100; }
    CHECK(steps == 101);
}

// `zero` and `one - 1` are equal, which no compiler can know.
PART(one_object_as_two_types) {
    const int zero = in[0] - 100;
    const float4 lanes = {1, 2, 3, 4};
    float2 pair;
    pair.x = one, pair.y = 5;
    CHECK((&lanes.x)[2 * one] == 3 && (&pair.x)[one] == 5);
    long long wide;
    ((int *)&wide)[0] = 0, ((int *)&wide)[1] = one;
    CHECK(wide == 1LL << 32);
    tile[zero] = 0, ((float *)tile)[one - 1] = 2;
    in[zero] = 0, ((float *)in)[one - 1] = 2;
    const int near = tile[zero], far = in[zero];
    CHECK(near == 0x40000000 && far == 0x40000000);
}

#ifdef CONSTANT_OR_GLOBAL
PART(constant_or_global) {
    const int *near = one ? table : in, *far = one ? in : table;
    CHECK(near[1] == 301 && far[1] == 101);
}
#endif

__global__ void pointers(int *out, int *in, int one) {
    __shared__ __align__(16) int tile[8];
#define RUN(part) for (int i = 0; i < 8; i++) tile[i] = 200 + i, in[i] = 100 + i; in[8] = 108; part(out, in, tile, one)
#ifdef CONSTANT_OR_GLOBAL
    RUN(constant_or_global);
#else
    RUN(plain_pointers);
    RUN(addresses_as_integers);
    RUN(pointers_in_structs);
    RUN(pointers_in_every_space);
    RUN(choices_between_spaces);
    RUN(pointers_with_several_spaces);
    RUN(pointers_that_are_used_again);
    RUN(choices_that_are_constant);
    RUN(one_object_as_two_types);
#endif
}
