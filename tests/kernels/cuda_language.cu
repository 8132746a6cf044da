// clang-format off
// The C++ in CUDA C. Each kernel runs as one thread. It leaves the first failing line in out[0], and
// counts its checks in out[1]. `one` is 1, but the compiler cannot know that.
#define CHECK(...) do { out[1]++; if (!(__VA_ARGS__) && !out[0]) out[0] = __LINE__; } while (0)
#define TEST(name) extern "C" __global__ void name(int *out, int one)
#define D __device__

template <class A, class B> struct same { static constexpr bool value = false; };
template <class A> struct same<A, A> { static constexpr bool value = true; };
#define IS(expression, ...) static_assert(same<decltype(expression), __VA_ARGS__>::value, #expression)
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;

// ---- Types and values ----

enum Colour { RED, GREEN = 5, BLUE };
enum class Axis : unsigned char { X, Y = 200, Z };
enum Wide { HUGE_ONE = 1LL << 40 };
enum Distance : long long { FAR };
enum class Later : short;
enum class Later : short { SOON = -3 };
typedef enum { FIRST = 1, SECOND } Unnamed;
D Colour operator|(Colour a, Colour b) { return Colour(int(a) | int(b)); }

TEST(values) {
    IS(1 < 2, bool); IS('a', char); IS(1LL + 1UL, unsigned long long); IS(1L + 1U, long);
    IS(+RED, int); IS(one ? 'a' : 'b', char); IS((one), int &); IS(one++, int); IS(++one, int &);
    IS(-1LL, long long); IS(1 << 1LL, int); IS(RED | BLUE, Colour); IS(RED | 1, int);
    CHECK(sizeof('a') == 1 && sizeof(one > 0) == 1 && sizeof(Axis) == 1 && sizeof(Wide) == 8);
    CHECK(BLUE == 6 && Colour::GREEN == 5 && (int)Axis::Z == 201 && static_cast<int>(Later::SOON) == -3);
    CHECK(RED - one < 0 && HUGE_ONE >> 40 == one && (GREEN | BLUE) == 7);
    Unnamed unnamed = SECOND;
    enum Colour colour = one ? BLUE : RED;
    switch (Axis(200 * one)) { case Axis::Y: unnamed = FIRST; break; default: break; }
    CHECK(unnamed == FIRST && colour == BLUE);
    bool truth = one * 256;
    CHECK(truth + truth == 2 && 1'000'000 == 1000000 && 0b101 == 5);
    CHECK(float(one) / 2 == 0.5f && (float(one) + 1) == 2 && unsigned(-one) == 0xffffffffu && int() == 0);
    int *none = nullptr, braced{7}, zero{}, called(3), *some = &called;
    CHECK(none == nullptr && !none && some != NULL && braced == 7 && zero == 0 && (int(*some) * 2) == 6);
    auto wide = 1.0f * one; const auto *fixed = some; auto &alias = called;
    IS(wide, float); IS(fixed, const int *); IS(alias, int &);
    float bits = 1;
    CHECK(reinterpret_cast<unsigned &>(bits) == 0x3f800000u && *const_cast<int *>(fixed) == 3);
    union { float real; unsigned word; };
    real = 2;
    CHECK(word == 0x40000000u);
    int a = 1, b = 2;
    one ? a : b = 9;
    CHECK(a == 1 && b == 2 && (one and not zero) && (one xor 3) == 2);
#ifdef __CLCUDA_PARSER__ // C++ leaves these undefined, and NVIDIA's hardware does not
    const int width = 32 * one; unsigned shifted = 5; long negative = -8;
    shifted <<= width; negative >>= 2 * width;
    CHECK((1u << width) - 1 == ~0u && ~0u >> width == 0 && -8 >> width == -1 && !shifted && negative == -1);
#else
    CHECK(one << one == 2);
#endif
    CHECK((a <<= 3 * one) == 8 && -8 >> one == -4 && 1L << 32 * one == 0x100000000);
    CHECK((0.5f * one ? 1 : 2) == 1 && (one - 1.0 ? 1 : 2) == 2);
    const char *text = "abc"; char copy[] = "xy";
    CHECK(text[one] == 'b' && sizeof copy == 3);
}

// ---- References ----

D void exchange(int &a, int &b) { int kept = a; a = b; b = kept; }
D int &larger(int &a, int &b) { return a > b ? a : b; }
D int &bump(int &a) { return a += 10; }
D int twice(const int &a) { return 2 * a; }
template <class T, int N> D constexpr int length(const T (&)[N]) { return N; }
D int category(int &) { return 1; }
D int category(const int &) { return 2; }
D int category(int &&) { return 3; }
template <class T> D int forwarded(T &&value) { return category(static_cast<T &&>(value)); }
const int LIMIT = 4;

struct Five { int at[5]; };
D int before_change(int *original, Five copy, int i) { original[i] = 0; return copy.at[i]; }
D int before_move(int **original, int *copy) { ++*original; return *copy; }
TEST(references) {
    Five five = {{1, 2, 3, 4, 5}}; int *cursor = five.at + 2;
    CHECK(before_change(five.at, five, one) == 2 && before_move(&cursor, cursor) == 3);
    int a = one, b = 2, row[3] = {4, 5, 6};
    exchange(a, b);
    CHECK(a == 2 && b == 1);
    larger(a, b) = 7; (one ? b : a) = 8; ++++a; (a = a + 1) += 1;
    CHECK(a == 11 && b == 8 && bump(bump(b)) == 28 && twice(a + 1) == 24 && twice(2.5f) == 4);
    const int &kept = a + 1; int (&whole)[3] = row; int *pointer = row, *&moved = pointer;
    a = 0; moved++; whole[2]++;
    CHECK(kept == 12 && *pointer == 5 && row[2] == 7 && length(row) == 3 && sizeof whole == 12);
    CHECK(category(a) == 1 && category(kept) == 2 && category(a + 1) == 3 && twice(LIMIT) == 8);
    CHECK(forwarded(a) == 1 && forwarded(kept) == 2 && forwarded(3) == 3);
    int at = 0;
    exchange(row[at++] += 1, (a++, b));
    CHECK(at == 1 && row[0] == 28 && b == 5);
    int sum = 0;
    for (int &element : row) element *= 2;
    for (auto element : row) { if (element == 10) continue; sum += element; }
    CHECK(sum == 70);
}

// ---- Overloads and namespaces ----

D int which(int) { return 1; }
D int which(unsigned) { return 2; }
D int which(long) { return 3; }
D int which(long long) { return 4; }
D int which(double) { return 5; }
D int which(const float *) { return 6; }
D int which(float *) { return 7; }
D int which(const void *) { return 8; }
D int which(Axis) { return 9; }
D int letter(char) { return 1; }
D int letter(signed char) { return 2; }
D int letter(unsigned char) { return 3; }
D int early(double) { return 1; }
D int sees_only_earlier() { return early(1); }
D int early(int) { return 2; }
D int padded(int a, int b, int c = 100);
D int padded(int a, int b = LIMIT * 10, int c);
D int padded(int x, int y, int z) { return x + y + z; }
namespace outer {
D int level() { return 1; }
namespace inner { D int level() { return 10 + outer::level(); } struct Tag {}; D int found(Tag) { return 5; } }
inline namespace v2 { constexpr int version = 2; }
D int defined_outside();
D int early(float *) { return 3; }
}
D int outer::defined_outside() { return level() + version; }
namespace outer::inner { D int again() { return level(); } }
namespace { D int hidden() { return 4; } }
namespace shortcut = outer::inner;
D float fmaxf(float a, float b, float c) { return fmaxf(fmaxf(a, b), c); }
D int dot(int kernel, int global, int local = 0) { int half = kernel, constant = global; return half * constant + local; }

TEST(overloads) {
    float row[2] = {}; const float *fixed = row; short small = 1;
    CHECK(which(small) == 1 && which('a') == 1 && which(RED) == 1 && which(true) == 1 && which(1u) == 2);
    CHECK(which(1L) == 3 && which(1LL * one) == 4 && which(1.0f) == 5 && which(Axis::X) == 9 && which(FAR) == 4 && which(FAR + 1) == 4);
    CHECK(which(fixed) == 6 && which(row) == 7 && which(&small) == 8 && which("a") == 8);
    CHECK(letter('a') == 1 && letter((signed char)1) == 2 && letter((unsigned char)one) == 3);
    CHECK(sees_only_earlier() == 1 && early(1) == 2 && padded(one) == 141 && padded(1, 2, 3) == 6);
    CHECK(shortcut::level() == 11 && found(shortcut::Tag()) == 5 && outer::version == 2 && ::hidden() == 4);
    CHECK(outer::defined_outside() == 3 && shortcut::again() == 11);
    using namespace outer;
    CHECK(level() == 1 && early(row) == 3 && early(one) == 2);
    { using outer::inner::level; CHECK(level() == 11); }
    CHECK(fmaxf(1, 3, 2) == 3 && (max)(one, 2) == 2 && dot(2, 3) == 6);
}

// ---- Classes ----

struct Vec {
    float x, y;
    D Vec() : x(0), y(0) {}
    D Vec(float x, float y) : y(y), x(x) {}
    D explicit Vec(float both) : Vec(both, both) {}
    D Vec operator+(const Vec &other) const { return {x + other.x, y + other.y}; }
    D Vec operator-() const { return Vec(-x, -y); }
    D Vec &operator*=(float by) { x *= by; this->y *= by; return *this; }
    D float &operator[](int i) { return i ? y : x; }
    D float operator[](int i) const { return 100 + (i ? y : x); }
    D friend Vec operator*(float by, Vec v) { return v *= by; }
    D friend bool operator==(const Vec &a, const Vec &b) { return a.x == b.x && a.y == b.y; }
    D float later() const { return sum() * scale; }
    D float sum() const;
    D static Vec unit() { return Vec(1); }
    static constexpr float scale = 2;
};
D float Vec::sum() const { return x + y; }
D float2 operator+(float2 a, float2 b) { return make_float2(a.x + b.x, a.y + b.y); }
D void operator+=(float2 &a, float b) { a.x += b; a.y += b; }
class Counter {
    mutable int reads = 0;
    int value;
  public:
    D Counter(int value = 5) : value{value} {}
    D operator int() const { reads++; return value; }
    D Counter &operator++() { value++; return *this; }
    D Counter operator++(int) { Counter old = *this; ++*this; return old; }
    D int operator()(int a, int b) const { return a * b + reads; }
    D ~Counter() {}
};
struct Handle { Vec *to; D Vec *operator->() const { return to; } D Vec &operator*() const { return *to; } D explicit operator bool() const { return to; } };
struct Copied {
    int copies = 0, assignments = 0;
    Copied() = default;
    D Copied(const Copied &other) : copies(other.copies + 1) {}
    D Copied &operator=(const Copied &) { assignments++; return *this; }
};
struct Holder { Copied parts[2]; int plain; };
D int copies_of(Copied value) { return value.copies; }
struct Defaults { int a = 1, b = a + 1; };
struct Mixed { int first; Vec v; int last = 9; };
struct Linked { int &target; const int step; int row[3]; D Linked(int &to) : target(to), step(2), row{1, 2} {} D void go() const { target += step + row[1] + row[2]; } };
struct Variant { union { int whole; float real; }; struct Inner { int n; } inner; D Variant() : whole(3), inner{4} {} };
struct Span { int *first, count; D int *begin() const { return first; } D int *end() const { return first + count; } };
struct Proxy { int *to; D void operator=(int value) const { *to = 2 * value; } };
struct Itself { Itself *self; D Itself() : self(this) {} };
D int area(dim3 size) { return size.x * size.y * size.z; }
D float total(const Vec &v) { return v.sum(); }

TEST(classes) {
    Vec zero, a(1, 2), b = {3, 4}, row[3], given[3] = {{5, 6}};
    const Vec fixed{7.0f};
    CHECK(zero.x == 0 && row[2].y == 0 && given[0].y == 6 && given[2].x == 0 && fixed.y == 7);
    CHECK(a + b == Vec(4, 6) && (-a).y == -2 && (2 * a).sum() == 6 && a.x == 1 && a.later() == 6);
    a[one] = 5; (a *= 2) *= 3;
    CHECK(a.y == 30 && fixed[0] == 107 && Vec::unit().x == 1 && a.unit().y == 1 && total({1, 2}) == 3);
    (one ? a : b).x = 50; (one ? b : a) *= 2;
    CHECK(a.x == 50 && b.x == 6 && a.operator+(b).x == 56);
    float2 pair = make_float2(1, 2) + float2{3, 4};
    pair += 1;
    CHECK(pair.x == 5 && sizeof(float3) == 12 && alignof(float4) == 16 && alignof(double2) == 16);
    pair = {8, 9};
    CHECK(pair.y == 9 && area(dim3(2, 3)) == 6 && area(4) == 4);
#ifdef __CLCUDA_PARSER__ // HIP's index variables have types of their own
    const uint3 index = threadIdx, size = blockDim;
#else
    const uint3 index = make_uint3(0, 0, 0), size = make_uint3(1, 1, 1);
#endif
    CHECK(index.x + index.z == 0 && area(dim3(size.x, size.y)) == 1);
    Counter counter; const Counter other = 2;
    CHECK(counter++ == 5 && ++counter == 7 && counter * other == 14 && other(2, 3) == 7 && row[other].x == 0);
    Handle handle{&b}, empty{};
    handle->x = 1;
    CHECK((*handle).x == 1 && handle && !empty && (empty ? 1 : 2) == 2);
    Copied first, second = first;
    Holder holder{}, copy = holder;
    copy = holder; second = first;
    CHECK(second.copies == 1 && second.assignments == 1 && copies_of(second) == 2 && copies_of(Copied()) == 0);
    CHECK(copy.parts[1].copies == 1 && copy.parts[1].assignments == 1 && copy.plain == 0);
    Defaults defaults, braced{}; Mixed mixed = {1}, made = Mixed();
    CHECK(defaults.b == 2 && braced.b == 2 && mixed.v.y == 0 && mixed.last == 9 && made.first == 0 && made.last == 9);
    int target = 1, items[3] = {1, 2, 3}, sum = 0;
    Linked(target).go(); Proxy{items} = 4;
    for (int item : Span{items, 2}) sum += item;
    CHECK(target == 5 && sum == 10 && Variant().whole == 3 && Variant().inner.n == 4);
    Itself itself = Itself();
    CHECK(itself.self == &itself);
    struct Local { int n; D int doubled() const { return 2 * n; } };
    CHECK(Local{one}.doubled() == 2);
}

// ---- Bases ----

struct Empty { D int seven() const { return 7; } using Number = int; };
struct Base { int a; D Base(int a = 1) : a(a) {} D int name() const { return 1; } D int name(int) const { return 3; } };
struct Derived : Empty, public Base {
    Number b;
    D Derived() : Base(2), b(seven()) {}
    using Base::name;
    D int name() const { return 10 + Base::name(); }
};
D int kind(const Base &) { return 1; }
D int kind(const Derived &) { return 2; }
D int sliced(Base base) { return base.a; }
struct Deeper final : Derived { int a = 40; };
template <class Self> struct Shape { D int twice() const { return 2 * static_cast<const Self *>(this)->size(); } };
struct Square : Shape<Square> { int side; D int size() const { return side * side; } };
const int shadowed = 1;
template <class T> struct Has { T shadowed = 2; };
template <class T> struct Uses : Has<T> { D int sum() const { return shadowed + 10 * this->shadowed; } };

TEST(bases) {
    Deeper deeper; Base *base = &deeper;
    CHECK(sizeof(Empty) == 1 && sizeof(Derived) == 8 && sizeof(Deeper) == 12 && sizeof(Square) == 4);
    CHECK(deeper.a == 40 && deeper.Base::a == 2 && deeper.b == 7 && base->a == 2 && sliced(deeper) == 2);
    CHECK(deeper.name() == 11 && deeper.name(0) == 3 && base->name() == 1 && kind(deeper) == 2 && kind(*base) == 1);
    CHECK(static_cast<Deeper *>(base)->a == 40 && static_cast<Derived &>(*base).b == 7);
    static_cast<Empty &>(deeper) = Empty();
    Square square; square.side = 3 * one;
    CHECK(base->a == 2 && square.twice() == 18 && Uses<int>().sum() == 21);
}

// ---- Templates ----

template <class T> D T biggest(T a, T b) { return a > b ? a : b; }
template <class To, class From = int> D To as(From value = 7) { return (To)value; }
template <class T> D int pick(T) { return 1; }
template <class T> D int pick(T *) { return 2; }
template <class T> D int pick(const T *) { return 3; }
template <> D int pick<char>(char) { return 4; }
template <> D int pick(short) { return 6; }
D int pick(double) { return 5; }
template <int N> D int triangle() { return N + triangle<N - 1>(); }
template <> D int triangle<0>() { return 0; }
template <unsigned N> struct Log2 { enum { value = 1 + Log2<N / 2>::value }; };
template <> struct Log2<1> { enum { value = 0 }; };
template <class T, int N = 2> struct Array;
template <class T, int N> struct Array {
    using Element = T;
    T items[N];
    static const int size = N;
    static const int outside;
    D T &operator[](int i) { return items[i]; }
    D T sum() const;
    D Element first() const;
    template <class U> D Array<U, N> cast() const;
    template <int I> D T get() const { return items[I]; }
    D void never_used() { T::nothing(); }
    D friend T front(const Array &array) { return array.items[0]; }
};
template <class E, int M> D E Array<E, M>::sum() const { E all = E(); for (int i = 0; i < M; i++) all += items[i]; return all; }
template <class T, int N> D typename Array<T, N>::Element Array<T, N>::first() const { return get<0>(); }
template <class T, int N> template <class U> D Array<U, N> Array<T, N>::cast() const { Array<U, N> made; for (int i = 0; i < N; i++) made[i] = U(items[i]); return made; }
template <class T, int N> const int Array<T, N>::outside = 10 * N;
template <> D char Array<char, 1>::sum() const { return 42; }
template <class T, int N> D T last(const Array<T, N> &array) { return array.template get<N - 1>(); }
template <class T> struct Traits { static constexpr int kind = 0; };
template <class T> struct Traits<T *> { static constexpr int kind = 1; };
template <class T> struct Traits<const T *> { static constexpr int kind = 2; };
template <class T, int N> struct Traits<Array<T, N>> { static constexpr int kind = 10 + N; D static int get(); };
template <class T, int N> D int Traits<Array<T, N>>::get() { return kind; }
template <class T, int N> struct Traits<T[N]> { static constexpr int kind = 20 + N; };
template <class T> D enable_if_t<(sizeof(T) > 4), int> wide(T) { return 1; }
template <class T> D typename enable_if<sizeof(T) <= 4, int>::type wide(T) { return 0; }
template <int N, enable_if_t<N % 2 == 0, int> = 0> D int parity() { return 0; }
template <int N, typename enable_if<N % 2 == 1>::type * = nullptr> D int parity() { return 1; }
template <class T> D auto has_x(T value, int) -> decltype(value.x, 1) { return 1; }
template <class T> D int has_x(T, long) { return 0; }
template <class T> struct make_void { using type = void; };
template <class T, class = void> struct HasElement { enum { value = 0 }; };
template <class T> struct HasElement<T, typename make_void<typename T::Element>::type> { enum { value = 1 }; };
template <class T> constexpr T half_of_one = T(0.5);
template <> constexpr int half_of_one<int> = -1;
template <class T> using Pair = Array<T, 2>;
template <class T> D T second(Pair<T> pair) { return pair[1]; }
template <class A, class B> D auto add(A a, B b) { return a + b; }
template <class T> D int size_or_x(T value) { if constexpr (same<T, Vec>::value) return value.x; else if constexpr (sizeof(T) == 1) { return -1; } else return sizeof(T); }
template <class Operation> D int fold(Operation operation, int a, int b) { return operation(a, b); }
template <class T> struct Plus { D T operator()(T a, T b) const { return a + b; } };
template <class T> D int declared_first(T);
D int calls_declared() { return declared_first(2); }
template <class U> D int declared_first(U value) { return 3 * U(value); }
template <Axis A, bool Flip = (A > Axis::X)> D int along() { return Flip ? -(int)A : 1; }
template <class T> struct Boxed { T value; template <class U> D Boxed(const Boxed<U> &other) : value(other.value + 1) {} D Boxed(T value); };
template <class T> D Boxed<T>::Boxed(T value) : value(value) {}
template struct Log2<4>;
template D int biggest<int>(int, int);

TEST(templates) {
    int row[2] = {}; const int *fixed = row;
    CHECK(biggest(one, 2) == 2 && biggest<float>(one, 2.5f) == 2.5f && as<char>(257) == 1 && as<long>() == 7);
    CHECK(pick(1) == 1 && pick(row) == 2 && pick(fixed) == 3 && pick('a') == 4 && pick(1.0) == 5 && pick<>(1.0) == 1 && pick(short(1)) == 6);
    CHECK(triangle<10>() == 55 && Log2<1024>::value == 10 && Log2<(16 >> 2)>::value == 2);
    Array<float, 3> floats = {{1.5f, 2.5f, 3}}; Array<Array<int>> nested = {1, 2, 3, 4};
    CHECK(floats.sum() == 7 && floats.cast<int>().sum() == 6 && floats.first() == 1.5f && last(floats) == 3);
    CHECK(nested[1][0] == 3 && front(floats) == 1.5f && floats.size == 3 && Array<int>::outside == 20 && Array<char, 1>().sum() == 42);
    CHECK(Traits<int>::kind == 0 && Traits<int *>::kind == 1 && Traits<const int *>::kind == 2 && Traits<Pair<Pair<int>>>::get() == 12 && Traits<int[3]>::kind == 23);
    CHECK(wide(1L) && !wide(1) && parity<3>() && !parity<4>() && has_x(Vec(), 0) && !has_x(1, 0));
    CHECK(HasElement<Array<int>>::value && !HasElement<Vec>::value && !HasElement<int>::value);
    CHECK(half_of_one<float> == 0.5f && half_of_one<int> == -1 && second(nested[0]) == 2);
    IS(add(1, 2.0f), float); IS(floats[0], float &);
    CHECK(add(one, 0.5f) == 1.5f && size_or_x(Vec(3, 4)) == 3 && size_or_x('a') == -1 && size_or_x(1L) == 8);
    CHECK(fold(Plus<int>(), 2, 3) == 5 && fold(Plus<char>{}, 255, 2) == 1 && calls_declared() == 6);
    CHECK(along<Axis::X>() == 1 && along<Axis::Y>() == -200);
    Boxed<int> boxed = 1; Boxed<long> wider = boxed, alike = wider;
    CHECK(wider.value == 2 && alike.value == 2);
}

template <class T> struct Added { using Result = T; D T operator()(T a, T b) const { return a + b; } };
template <class T, int N> struct Scaled { D T operator()(T a, T b) const { return a * b * N; } };
template <class T> using Doubled = Scaled<T, 2>;
template <template <class> class Op, class T> D T with_three(T x) { return Op<T>()(x, 3); }
template <template <class> class Op> D typename Op<int>::Result handed_on(int x) { return with_three<Op>(x); }
template <class T, template <class> class Op = Added> struct Folder : Op<T> { D T twice(T x); };
template <class T, template <class> class Op> D T Folder<T, Op>::twice(T x) { return (*this)(x, x); }
template <template <class> class Op> struct Neutral { enum { value = 1 }; };
template <> struct Neutral<Added> { enum { value = 0 }; };
template <template <class> class Op> D int deduced(Folder<int, Op>) { return Neutral<Op>::value; }

TEST(templates_as_arguments) {
    CHECK(with_three<Added>(one) == 4 && with_three<Doubled>(0.25f * one) == 1.5f);
    CHECK(handed_on<Added>(one) == 4);
    CHECK(Folder<int>().twice(3 * one) == 6 && Folder<int, Doubled>().twice(3 * one) == 18);
    CHECK(deduced(Folder<int>()) == 0 && deduced(Folder<int, Doubled>()) == 1);
}

// ---- Constants ----

D constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
D constexpr unsigned next_power(unsigned n) { unsigned power = 1; while (power < n) power <<= 1; return power; }
D constexpr int classify(int n) { switch (n) { case 0: return 5; case 1: case 2: n *= 2; break; default: n = -1; } do { if (n == 4) continue; n++; } while (false); return n; }
D constexpr int text_length(const char *text) { const char *end = text; for (; *end; ++end) {} return end - text; }
D constexpr void set(int &to, int value) { to = value; }
D constexpr float halved(float x, int times) { return times ? halved(x / 2, times - 1) : x; }
struct Squares { int of[8]; D constexpr Squares() : of{} { for (int i = 0; i < 8; i++) set(of[i], i * i); } D constexpr int at(int i) const { return of[i]; } };
struct Size { int width, height; D constexpr int area() const { return width * height; } D constexpr Size turned() const { return {height, width}; } };
__device__ constexpr Squares squares;
constexpr Size tile = Size{2, 8}.turned();
__constant__ int primes[] = {2, 3, 5, factorial(3) + 1};
__device__ int counted;
static __constant__ Size unset[2];
struct Limits { static constexpr int steps[3] = {1, 2, 4}; };
D int count() { static int calls = 10; return ++calls + counted++; }
#pragma pack(push, 1)
template <class T> struct Packed { char tag; T value; };
#pragma pack(pop)
struct alignas(32) Aligned { char c; };

TEST(constants) {
    static_assert(factorial(5) == 120 && next_power(100) == 128 && text_length("four") == 4, "");
    static_assert(classify(0) == 5 && classify(1) == 3 && classify(2) == 4 && classify(7) == 0);
    static_assert(tile.width == 8 && tile.area() == 16 && Squares().at(3) == 9 && halved(8, 2) == 2, "");
    const int count_of_row = factorial(3);
    constexpr Size local{3, Limits::steps[2]};
    int row[count_of_row + local.area()];
    CHECK(sizeof row == 18 * sizeof(int) && length(row) == 18 && factorial(4) == 24 && next_power(one + 4) == 8);
    CHECK(squares.at(one + 6) == 49 && local.turned().width == 4 && primes[one + 2] == 7 && halved(1, 1) == 0.5f);
    CHECK(count() == 11 && count() == 13 && unset[one].height == 0);
    CHECK(sizeof(Packed<int>) == 5 && sizeof(Aligned) == 32);
}

// ---- What is easily misread ----

struct Metres { float length; D Metres(float length) : length(length) {} D float twice() const { return 2 * length; } };
struct Feet { D Feet(int) {} };
D int operator+(Feet, Metres) { return 1; }
D int operator+(Metres, Metres) { return 2; }
template <class T> struct Largest { static D T (max)() { return 7; } };
template <class T> struct has_type { template <class U> static D char test(typename U::type *); template <class U> static D long test(...); enum { value = sizeof(test<T>(0)) == 1 }; };
struct Stretch { int *first, *last; };
D int *begin(Stretch stretch) { return stretch.first; }
D int *end(Stretch stretch) { return stretch.last; }
constexpr int outer_name = 1;

TEST(syntax) {
    CHECK(Feet{1} + Metres{1} == 1 && Metres{2}.twice() == 4 && float{1} / 2 == 0.5f);
    int (enclosed) = 3;
    CHECK(enclosed == 3 && (Largest<int>::max)() == 7 && sizeof(Metres::length) == 4);
    CHECK(has_type<enable_if<true>>::value && !has_type<int>::value);
    int sum = 0, row[] = {1, 2, 3};
    for (int each : Stretch{row, row + 3}) sum += each;
    CHECK(sum == 6);
    for (int i = 0; i < 3; i++)
        if (int odd = i & 1) sum += odd; else if (int next = i + odd; next > 1) sum += 10; else sum += 100 * (next + 1);
    CHECK(sum == 117);
    int left = 3 * one;
    while (const int turn = left--) { if (turn == 2) continue; sum += turn; }
    switch (int twice = 2 * one) { case 2: sum *= twice; }
    CHECK(sum == 242 && left == -1);
    if constexpr (false) unused: { sum = 0; }
    sum++;
    struct Early { D int get() { return outer_name; } };
    constexpr int outer_name = 2;
    CHECK(sum == 243 && Early().get() + outer_name == 3);
    decltype(nullptr) nothing = nullptr;
    int *none = nothing;
    CHECK(!none);
}

struct Tracked {
    int copies, moves;
    D Tracked() : copies(0), moves(0) {}
    D Tracked(const Tracked &from) : copies(from.copies + 1), moves(from.moves) {}
    D Tracked(Tracked &&from) : copies(from.copies), moves(from.moves + 1) {}
    D void operator=(const Tracked &) { copies = -1; }
    D void operator=(Tracked &&) { moves = -1; }
};
struct HoldsTracked { Tracked tracked; };
D Tracked handed_back(Tracked given) { return given; }
struct Reader { int read; D Reader(int read) : read(read) {} template <class T> D Reader(const T &from) : read(from.extra) {} };
struct Extended : Reader { int extra = 9; D Extended() : Reader(1) {} };
struct Sum { int sum; D Sum(int a, int b = 4) : sum(a + b) {} D Sum(char) : sum(0) {} };
struct Heir : Sum { using Sum::Sum; int own = 5; D Heir(char) : Sum(100) {} };
struct Cached { mutable int uses; int value; };
struct Ticket { unsigned next; D unsigned operator()() { return next++; } };
struct Cursor { int row[2], *at; D Cursor() : row{4, 5}, at(row) {} };

TEST(objects) {
    HoldsTracked first, second(static_cast<HoldsTracked &&>(first));
    first = HoldsTracked();
    CHECK(second.tracked.moves == 1 && !second.tracked.copies && first.tracked.moves == -1);
    Tracked original, chosen = one ? original : Tracked();
    CHECK(chosen.copies == 1 && !handed_back(Tracked()).copies);
    Extended extended;
    Reader reader = extended;
    CHECK(reader.read == 9 && Heir(one).sum == 5 && Heir(2, 1).own == 5 && Heir('a').sum == 104);
    const Cached cached = {1, 2};
    cached.uses += one;
    CHECK(cached.uses == 2);
    int2 pairs[2] = {{1, 2}, {3, 4}};
    const int2 &copy = one ? int2(pairs[0]) : int2(pairs[1]);
    Ticket ticket = {0};
    pairs[0].x = 9;
    pairs[ticket()] = make_int2(ticket(), 7);
    CHECK(copy.x == 1 && pairs[1].y == 7 && ticket() << ticket() == 16);
    Cursor cursor;
    CHECK(cursor.at == cursor.row && Cursor().at[one] == 5);
}

template <class T> struct Window { T *at; D operator Window<const T>() const { return {at}; } };
template <class T> struct Wrapped { typedef T held; T value; template <class U> D operator Wrapped<U>() const { return {U(value)}; } };
struct Anything { template <class T> D operator T() const { return 3; } D operator float() const { return 9; } };
struct Tidy { int value; D ~Tidy(); };
struct HoldsTidy { Tidy tidy; };
D Tidy::~Tidy() {}
enum Rung { LOW, HIGH };
D bool operator<(Rung, float) { return false; }

__device__ const int ceiling = 2, floor_level = 1;
D const int &bound(bool is_upper) { return is_upper ? ceiling : floor_level; }

TEST(conversions) {
    CHECK(bound(one) == 2 && &bound(!one) == &floor_level);
    const Window<const int> window = Window<int>{&one};
    const Wrapped<float> real = {2.5f};
    const Wrapped<int> whole = real;
    decltype(whole)::held three = Anything();
    const float nine = Anything();
    CHECK(*window.at == 1 && whole.value == 2 && three == 3 && nine == 9);
    HoldsTidy holder = {{one}};
    CHECK(holder.tidy.value == 1);
    CHECK(LOW < HIGH && !(LOW < 1.0f));
}
