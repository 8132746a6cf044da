// Particles, finance, signals and rays.
#include <cuda_runtime.h>
#include <math.h>

#define PI_F 3.14159265358979f

inline __host__ __device__ float3 operator+(float3 a, float3 b) {
    return make_float3(a.x + b.x, a.y + b.y, a.z + b.z);
}
inline __host__ __device__ float3 operator-(float3 a, float3 b) {
    return make_float3(a.x - b.x, a.y - b.y, a.z - b.z);
}
inline __host__ __device__ float3 operator*(float3 a, float s) {
    return make_float3(a.x * s, a.y * s, a.z * s);
}
inline __host__ __device__ void operator+=(float3 &a, float3 b) {
    a = a + b;
}
inline __host__ __device__ float4 operator-(const float4 &a, const float4 &b) {
    return make_float4(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
}
inline __host__ __device__ float4 operator*(float s, const float4 &a) {
    return make_float4(a.x * s, a.y * s, a.z * s, a.w * s);
}
inline __host__ __device__ float4 &operator+=(float4 &a, const float4 &b) {
    a.x += b.x;
    a.y += b.y;
    a.z += b.z;
    a.w += b.w;
    return a;
}
inline __host__ __device__ float dot(float3 a, float3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline __device__ float3 normalize(float3 v) {
    return v * rsqrtf(dot(v, v));
}

template <typename T> struct Vector4 {};
template <> struct Vector4<float> { typedef float4 Type; };

__constant__ float softeningSquared = 0.01f;

template <typename T>
__device__ typename Vector4<T>::Type attraction(typename Vector4<T>::Type self,
                                                typename Vector4<T>::Type other) {
    typename Vector4<T>::Type r = other - self;
    r.w = 0;
    T inverse = rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + softeningSquared);
    return other.w * inverse * inverse * inverse * r;
}

// The mass of a body is in w.
template <typename T>
__global__ void n_body(const typename Vector4<T>::Type *__restrict__ bodies,
                       typename Vector4<T>::Type *velocities, int count, float dt) {
    extern __shared__ float4 tile[];
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    const auto self = bodies[index];
    float4 acceleration = {0.0f, 0.0f, 0.0f, 0.0f};

    for (int base = 0; base < count; base += blockDim.x) {
        tile[threadIdx.x] = bodies[base + threadIdx.x];
        __syncthreads();
#pragma unroll 8
        for (unsigned j = 0; j < blockDim.x; j++)
            acceleration += attraction<T>(self, tile[j]);
        __syncthreads();
    }
    velocities[index] += dt * acceleration;
}

// A softened Lennard-Jones force over lists of neighbours.
__global__ void pair_forces(float3 *force, const float3 *position, const int *neighbours,
                            int perAtom, int atoms, float cutoffSquared) {
    const int atom = blockIdx.x * blockDim.x + threadIdx.x;
    if (atom >= atoms)
        return;
    const float3 here = position[atom];
    float3 total = make_float3(0, 0, 0);
    for (int j = 0; j < perAtom; j++) {
        const float3 apart = here - position[neighbours[j * atoms + atom]];
        const float r2 = dot(apart, apart);
        if (r2 < cutoffSquared) {
            const float r2inv = 1.0f / (r2 + 1.0f), r6inv = r2inv * r2inv * r2inv;
            total += apart * (r2inv * r6inv * (48 * r6inv - 24) * (cutoffSquared - r2));
        }
    }
    force[atom] = total;
}

struct World {
    float3 gravity;
    bool hasFloor;
    float2 damping; // in flight, and at a bounce
    short substeps;
};

struct __align__(16) Particle {
    float3 position;
    float age;
    float3 velocity;
    float drag;

    __device__ void advance(const World &world, float dt) {
        velocity = (velocity + world.gravity * dt) * (1 - drag * world.damping.x);
        position += velocity * dt;
        age += dt;
    }
};

__global__ void move_particles(Particle *particles, unsigned count, const World world, float dt) {
    const unsigned i = __umul24(blockIdx.x, blockDim.x) + threadIdx.x;
    if (i >= count)
        return;
    Particle p = particles[i];
    if (world.hasFloor && p.position.y < 0) {
        p.position.y = -p.position.y;
        p.velocity.y = fabsf(p.velocity.y) * world.damping.y;
    }
    for (short s = 0; s < world.substeps; s++)
        p.advance(world, dt / world.substeps);
    particles[i] = p;
}

__device__ inline float normalBelow(float d) {
    const float a[] = {0.31938153f, -0.356563782f, 1.781477937f, -1.821255978f, 1.330274429f};
    const float k = __fdividef(1.0f, 1.0f + 0.2316419f * fabsf(d));
    const float tail = 0.39894228f * __expf(-0.5f * d * d) *
                       (k * (a[0] + k * (a[1] + k * (a[2] + k * (a[3] + k * a[4])))));
    return d > 0 ? 1.0f - tail : tail;
}

__device__ inline void priceOption(float &call, float &put, float spot, float strike, float years,
                                   float rate, float volatility) {
    const float spread = volatility * sqrtf(years);
    const float d1 =
        (__logf(spot / strike) + (rate + 0.5f * volatility * volatility) * years) / spread;
    const float discounted = strike * __expf(-rate * years);
    call = spot * normalBelow(d1) - discounted * normalBelow(d1 - spread);
    put = call - spot + discounted;
}

__launch_bounds__(128) __global__
    void black_scholes(float2 *__restrict calls, float2 *__restrict puts, const float2 *spot,
                       const float2 *strike, const float2 *years, float rate, float volatility,
                       int pairs) {
    const int i = blockDim.x * blockIdx.x + threadIdx.x;
    if (i < pairs) {
        float2 put;
        priceOption(calls[i].x, put.x, spot[i].x, strike[i].x, years[i].x, rate, volatility);
        priceOption(calls[i].y, put.y, spot[i].y, strike[i].y, years[i].y, rate, volatility);
        puts[i] = put;
    }
}

class Random {
    unsigned long long state;
    float spare;
    bool hasSpare = false;

  public:
    __device__ explicit Random(unsigned long long seed, unsigned stream = 0)
        : state(seed + 0x9E3779B97F4A7C15ULL * (stream + 1)), spare(0) {}

    __device__ unsigned next() {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        return static_cast<unsigned>((state * 0xD1342543DE82EF95ULL) >> 32);
    }
    __device__ float uniform() {
        return ((next() >> 8) + 1) * (1.0f / 16777216.0f);
    }
    __device__ float normal() {
        hasSpare = !hasSpare;
        if (!hasSpare)
            return spare;
        const float radius = sqrtf(-2.0f * logf(uniform()));
        float sine, cosine;
        sincosf(2 * PI_F * uniform(), &sine, &cosine);
        spare = radius * sine;
        return radius * cosine;
    }
};

__global__ void asian_option(float *payoffs, unsigned *lastDraws, unsigned long long seed,
                             int steps, float strike) {
    const unsigned path = blockIdx.x * blockDim.x + threadIdx.x;
    Random random(seed, path);
    const float dt = 1.0f / steps, drift = 0.03f * dt, shock = 0.2f * sqrt(dt);
    float price = 100, mean = 0;
    for (int s = 0; s < steps; s++) {
        price *= exp(drift + shock * random.normal());
        mean += price * dt;
    }
    payoffs[path] = max(mean - strike, 0.0f);
    lastDraws[path] = random.next();
}

template <typename T> struct Complex {
    T re, im;
    Complex() = default;
    __device__ Complex(T real, T imaginary = T()) : re(real), im(imaginary) {}
    __device__ Complex operator+(const Complex &z) const {
        return Complex(re + z.re, im + z.im);
    }
    __device__ Complex operator-() const {
        return Complex(-re, -im);
    }
    __device__ Complex &operator*=(const Complex &z) {
        *this = Complex(re * z.re - im * z.im, re * z.im + im * z.re);
        return *this;
    }
};

template <int N> struct Log2 {
    enum { value = 1 + Log2<N / 2>::value };
};
template <> struct Log2<1> {
    enum { value = 0 };
};

// One transform of N points in each block of N / 2 threads.
template <int N> __global__ void fft(Complex<float> *signals, bool inverse) {
    __shared__ Complex<float> work[N];
    Complex<float> *signal = signals + blockIdx.x * N;
    for (int i = threadIdx.x; i < N; i += N / 2)
        work[__brev(i) >> (32 - Log2<N>::value)] = signal[i];

    for (int span = 1; span < N; span *= 2) {
        __syncthreads();
        const int k = threadIdx.x % span, even = 2 * (threadIdx.x - k) + k;
        Complex<float> twiddle;
        __sincosf((inverse ? PI_F : -PI_F) * k / span, &twiddle.im, &twiddle.re);
        twiddle *= work[even + span];
        work[even + span] = work[even] + -twiddle;
        work[even] = work[even] + twiddle;
    }
    __syncthreads();
    for (int i = threadIdx.x; i < N; i += N / 2)
        signal[i] = work[i];
}

struct Sample {
    float kx, ky, kz, magnitude;
};

// The sum over k-space that a reconstruction of magnetic resonance images needs.
__global__ void resonance_sum(int samples, const Sample *__restrict__ k, const float *x,
                              const float *y, const float *z, float *real, float *imaginary) {
    const int voxel = blockIdx.x * blockDim.x + threadIdx.x;
    const float px = x[voxel], py = y[voxel], pz = z[voxel];
    float re = real[voxel], im = imaginary[voxel];
    for (const Sample *s = k; s < k + samples; s++) {
        float phase = 2 * PI_F * (s->kx * px + s->ky * py + s->kz * pz);
        re += s->magnitude * cos(phase);
        im += s->magnitude * sin(phase);
    }
    real[voxel] = re;
    imaginary[voxel] = im;
}

struct Ray {
    float3 origin, direction;
    __device__ Ray(const float3 &from, const float3 &towards)
        : origin(from), direction(normalize(towards)) {}
    __device__ float3 at(float t) const {
        return origin + direction * t;
    }
};

struct Sphere {
    float3 centre;
    float radius;
    float3 colour;
    float shine;

    __device__ bool hit(const Ray &ray, float *t) const {
        const float3 offset = centre - ray.origin;
        const float along = dot(offset, ray.direction);
        const float inside = along * along - dot(offset, offset) + radius * radius;
        if (inside < 0)
            return false;
        *t = along - sqrtf(inside);
        return *t > 1e-2f;
    }
};

__constant__ Sphere scene[] = {{{0, -21, 5}, 20, {0.6f, 0.6f, 0.5f}, 0.1f},
                               {{-1.1f, 0, 5}, 1, {0.9f, 0.2f, 0.2f}, 0.4f},
                               {{1.2f, 0.1f, 4.5f}, 0.9f, {0.2f, 0.3f, 0.9f}, 0.6f},
                               {{0.1f, -0.6f, 3}, 0.35f, {0.2f, 0.8f, 0.3f}, 0.2f}};

__device__ const Sphere *nearestHit(const Ray &ray, float &distance) {
    const Sphere *nearest = nullptr;
    distance = 1e20f;
    for (unsigned i = 0; i < sizeof(scene) / sizeof(Sphere); i++) {
        float t;
        if (scene[i].hit(ray, &t) && t < distance) {
            distance = t;
            nearest = &scene[i];
        }
    }
    return nearest;
}

__global__ void trace_rays(float3 *pixels, int width, int height, float3 light) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    Ray ray(make_float3(0, 0, 0),
            make_float3((x + 0.5f) / width - 0.5f, 0.5f - (y + 0.5f) / height, 1));
    float3 colour = {};
    float weight = 1;
    for (int bounce = 0; bounce < 3; bounce++) {
        float t;
        const Sphere *sphere = nearestHit(ray, t);
        if (!sphere) {
            colour += make_float3(0.5f, 0.7f, 1.0f) * (weight * (0.6f + 0.4f * ray.direction.y));
            break;
        }
        const float3 point = ray.at(t), normal = normalize(point - sphere->centre);
        const Ray toLight(point, light - point);
        if (nearestHit(toLight, t) == nullptr)
            colour += sphere->colour * (weight * fmaxf(dot(normal, toLight.direction), 0.f));
        weight *= sphere->shine;
        ray = Ray(point, ray.direction - normal * (2 * dot(ray.direction, normal)));
    }
    pixels[y * width + x] = colour;
}
