// clang-format off
// Pointers to functions, and lambdas. The kernels report as those of cuda_language.cu do.
#define CHECK(...) do { out[1]++; if (!(__VA_ARGS__) && !out[0]) out[0] = __LINE__; } while (0)
#define TEST(name) extern "C" __global__ void name(int *out, int one)
#define D __device__

// ---- Pointers to functions ----

typedef int (*Binary)(int, int);
typedef float Unary(float);
template <class T> using Fold = T (*)(T, T);
D int add(int a, int b) { return a + b; }
D int subtract(int a, int b) { return a - b; }
D int larger(int a, int b) { return a > b ? a : b; }
D float larger(float a, float b) { return a > b ? a : b; }
template <class T> D T product(T a, T b) { return a * b; }
D float halved(float x) { return x / 2; }
D void bump(int &x, const int *by) { x += *by; }
D void drop(int &x, const int *by) { x -= *by; }
D int2 swapped(int2 v) { return make_int2(v.y, v.x); }
D int &first(int *p) { return p[0]; }
D int &second(int *p) { return p[1]; }
struct Rule { Binary apply; int with; static D int left(int a, int) { return a; } };
D Binary table[] = {add, &subtract, larger, product};
D Binary chosen(int which) { return which ? subtract : nullptr; }
template <class T> D T twice(T (*f)(T, T), T x) { return f(f(x, x), x); }
template <class F> D int with_seven(F f) { return f(7, 2); }
D float through(Unary f, float (&g)(float)) { return g(f(8)); }
D int kind_of(Binary) { return 1; }
D int kind_of(unsigned long) { return 2; }
D int kind_of(bool) { return 3; }

TEST(pointers) {
    Binary f = add, none = nullptr, zero = 0;
    CHECK(f(one, 2) == 3 && (*f)(4, 2) == 6 && f && !none && zero == none && f == add && f != &subtract);
    f = one ? subtract : add;
    CHECK(f(5, one) == 4 && chosen(one)(9, 2) == 7 && !chosen(one - 1) && sizeof f == 8);
    CHECK(table[one - 1](6, 3) == 9 && table[one](6, 3) == 3 && table[2 * one](3, 6) == 6 && table[3 * one](6, 3) == 18);
    Rule rules[] = {{Rule::left, 1}, {product<int>, 5}};
    CHECK(rules[one].apply(3, rules[one].with) == 15 && rules[one - 1].apply(3, 4) == 3);
    CHECK(twice(add, one) == 3 && twice(product, 2.0f * one) == 8 && twice<float>(larger, one) == 1);
    CHECK(with_seven(subtract) == 5 && with_seven(static_cast<Binary>(larger)) == 7 && through(halved, halved) == 2);
    __shared__ int shared[2];
    int own[2] = {3, 4};
    shared[0] = 10, shared[1] = 20;
    void (*change)(int &, const int *) = one ? bump : drop;
    change(own[0], shared);
    change(shared[1], own);
    int &(*pick)(int *) = one ? second : first;
    pick(own) = 5;
    CHECK(own[0] == 13 && pick(shared) == 33 && own[1] == 5);
    auto turn = swapped;
    Unary *root = sqrtf;
    CHECK(turn(make_int2(one, 2)).x == 2 && root(4.0f * one) == 2);
    CHECK(kind_of(add) == 1 && kind_of(5UL) == 2 && kind_of(halved) == 3);
    Binary *place = &f;
    *place = add;
    int step = 0;
    CHECK(f(1, 1) == 2 && table[step++](step, 5) == 6);
}

template <Binary F, int N> D int repeated(int x) { int sum = x; for (int i = 1; i < N; i++) sum = F(sum, x); return sum; }
template <class T, Fold<T> F = product<T>> struct Folder { static D T of(T a, T b) { return F(a, b); } };
template <float F(float)> D float applied(float x) { return F(x); }
template <Binary F> struct Name { enum { value = 0 }; };
template <> struct Name<add> { enum { value = 1 }; };
template <class F> struct Result { enum { size = 0 }; };
template <class R, class A> struct Result<R (*)(A)> { enum { size = sizeof(R) }; };
constexpr D int squared(int x) { return x * x; }
template <int (*F)(int)> struct Sized { char bytes[F(3)]; };

TEST(arguments) {
    CHECK(repeated<add, 3>(one) == 3 && repeated<&subtract, 3>(one) == -1 && repeated<product, 3>(2 * one) == 8);
    CHECK(Folder<float, larger>::of(one, 2.5f) == 2.5f && Folder<int>::of(3, 4 * one) == 12 && applied<halved>(one) == 0.5f);
    CHECK(Name<add>::value == 1 && Name<subtract>::value == 0 && sizeof(Sized<squared>) == 9);
    CHECK(Result<decltype(&swapped)>::size == 8 && Result<Binary>::size == 0 && Result<unsigned long>::size == 0);
}

// ---- Lambdas ----

template <int N, class F> D void each(F &&f) { for (int i = 0; i < N; i++) f(i); }
template <int N> struct Number { static constexpr int value = N; };
struct Counted { int copies; D Counted() : copies(0) {} D Counted(const Counted &other) : copies(other.copies + 1) {} };
D auto adder(int by) { return [by](int x) { return x + by; }; }
struct Account {
    int total;
    D int doubled() const { return 2 * total; }
    D int deposit(int sum) {
        auto before = [*this] { return total; };
        [&] { total += sum; }();
        auto nested = [this] { return [=] { return doubled() + this->total; }(); };
        return 100 * before() + nested();
    }
};
struct Holder { int value; template <class F> D Holder(F f) : value(f()) {} };

TEST(captures) {
    int x = one, y = 2;
    auto by_copy = [=] { return 10 * x + y; };
    auto by_reference = [&] { return 10 * x + y; };
    auto mixed = [&, x]() { return 10 * x + y; };
    x = 3, y = 4;
    CHECK(by_copy() == 12 && by_reference() == 34 && mixed() == 14);
    auto counter = [x]() mutable { return ++x; };
    counter();
    auto other = counter;
    CHECK(counter() == 5 && counter() == 6 && other() == 5 && x == 3);
    auto named = [sum = x + y, &alias = y](int x) { alias = x; return sum; };
    CHECK(named(9) == 7 && y == 9 && adder(one)(2) == 3);
    int grid[2][2] = {{1, 2}, {3, 4}}, &corner = grid[1][1];
    auto snapshot = [=] { return grid[one][0] + corner + (int)sizeof grid; };
    each<2>([&](int i) { grid[1][i] *= 10; });
    CHECK(snapshot() == 23 && grid[1][0] == 30 && corner == 40);
    const int size = 3;
    CHECK([] { int row[size]; return sizeof row + Number<size>::value + sizeof x; }() == 19);
    CHECK([&] { int x = 7; return [&, y] { return x + y + one; }(); }() == 17 && x == 3);
    Counted counted;
    CHECK([counted] { return counted.copies; }() == 1 && [&] { return counted.copies; }() == 0);
    Account account{one};
    Holder holder([&] { return account.deposit(2); });
    CHECK(holder.value == 109 && account.total == 3);
    __shared__ int tile[4];
    int *cursor = tile, *result = out;
    each<4>([&](int i) { *cursor++ = i * i; __syncthreads(); });
    CHECK([=] { return cursor[-1] + tile[2] + result[1]; }() == 13 + 9);
    int slots[2] = {0, 0}, at = 0;
    auto advance = [&] { return ++at; };
    slots[at] = advance();
    CHECK(slots[1] == 1 && slots[0] == 0);
    {
        auto early = [&](auto by) { return x + by; };
        int x = 100;
        CHECK(early(x) == 103);
    }
}

template <class T> D T scaled(T x) { return [x](T by) -> T { return x * by; }(2); }

TEST(lambdas) {
    auto sum = [](auto a, const auto &b) { return a + b; };
    CHECK(sum(one, 2) == 3 && sum(0.5f, one) == 1.5f && scaled(one) == 2 && scaled(1.25f) == 2.5f);
    auto set = [](auto &&target, auto *from) -> decltype(*from + 0L) { return target = *from; };
    int x = 0;
    CHECK(sizeof set(x, &one) == sizeof(long) && x == 0 && set(x, &one) == 1 && x == 1);
    CHECK([](auto n) { if constexpr (decltype(n)::value > 1) return 2.5f; else return 1; }(Number<2>{}) == 2.5f);
    auto inside = [&]() -> int & { return x; };
    inside() = 8;
    CHECK(x == 8 && [](int a, int b = 4) { if (a) return b; return 0; }(one) == 4);
    Binary plain = [](int a, int b) { return a % b; }, generic = [](auto a, auto b) { return a ^ b; };
    CHECK((one ? plain : generic)(7, 4) == 3 && generic(6, one) == 7 && twice<int>([](int a, int b) { return a << b; }, one) == 4);
    struct { Binary apply; int with; } rule = {[](int a, int b) { return a | b; }, 4};
    CHECK(rule.apply(one, rule.with) == 5);
    constexpr auto cube = [](int n) { return n * n * n; };
    CHECK(Number<cube(2)>::value == 8 && with_seven([one](int a, int b) { return a / b + one; }) == 4);
}
