/* Buffer and BufferHost. */
#ifndef CLCUDAAPI_TEST_BUFFERS_HPP
#define CLCUDAAPI_TEST_BUFFERS_HPP

#include "harness.hpp"

#include <deque>
#include <list>

namespace test {

inline void a_host_buffer_is_like_a_vector(Bench &bench) {
    BufferHost<int> host(bench.context, 5);
    const BufferHost<int> copy = host;
    EXPECT(host.size() == 5 && host.GetSize() == 20);
    EXPECT(Ints(host.begin(), host.end()) == Ints(5, 0));
    std::iota(host.begin(), host.end(), 1);
    host[1] = 9;
    EXPECT(Ints(copy.begin(), copy.end()) == Ints{1, 9, 3, 4, 5});
    EXPECT(copy[4] == 5 && copy.data() == host.data());
    BufferHost<int> empty(bench.context, 0);
    EXPECT(empty.begin() == empty.end());
}

inline void every_form_of_transfer_takes_an_offset(Bench &bench) {
    const Queue &queue = bench.queue;
    Buffer<int> buffer(bench.context, 12);
    EXPECT(buffer.GetSize() == 48);
    const int first[] = {0, 1};
    const int later[] = {6, 7};
    const Ints later_vector = {8, 9};
    BufferHost<int> locked(bench.context, 2);
    std::iota(locked.begin(), locked.end(), 4);
    buffer.Write(queue, 2, first);
    buffer.Write(queue, 2, Ints{2, 3}, 2);
    buffer.Write(queue, 2, locked, 4);
    std::iota(locked.begin(), locked.end(), 10);
    buffer.WriteAsync(queue, 2, later, 6);
    buffer.WriteAsync(queue, 2, later_vector, 8);
    buffer.WriteAsync(queue, 2, locked, 10);
    EXPECT(contents(queue, buffer) == Ints{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});

    int plain[] = {-1, -1};
    Ints vector(2, -1);
    buffer.Read(queue, 1, plain, 3);
    buffer.Read(queue, 1, vector, 4);
    buffer.Read(queue, 1, locked, 5);
    EXPECT(Ints{plain[0], plain[1], vector[0], vector[1], locked[0]} == Ints{3, -1, 4, -1, 5});
    buffer.ReadAsync(queue, 2, plain, 6);
    buffer.ReadAsync(queue, 2, vector, 8);
    buffer.ReadAsync(queue, 2, locked, 1);
    queue.Finish();
    EXPECT(Ints{plain[1], vector[1], locked[1]} == Ints{7, 9, 2});

    const Buffer<int> other(bench.context, queue, later_vector.begin(), later_vector.end());
    buffer.CopyTo(queue, 1, other);
    EXPECT(contents(queue, other) == Ints{0, 9});
    buffer.CopyToAsync(queue, 2, other);
    EXPECT(contents(queue, other) == Ints{0, 1});
}

template <typename Range> Ints through_buffer(Bench &bench, const Range &range) {
    return contents(bench.queue,
                    Buffer<int>(bench.context, bench.queue, std::begin(range), std::end(range)));
}

inline void a_buffer_starts_from_any_range(Bench &bench) {
    const int plain[] = {1, 2, 3};
    EXPECT(through_buffer(bench, plain) == Ints{1, 2, 3});
    EXPECT(through_buffer(bench, std::list<short>{4, -5}) == Ints{4, -5});
    EXPECT(through_buffer(bench, std::deque<int>(1000, 7)) == Ints(1000, 7));
    EXPECT(through_buffer(bench, Ints()).empty());
}

inline void access_says_what_the_host_may_read(Bench &bench) {
    Ints host = {5, 6};
    Buffer<int> input(bench.context, BufferAccess::kReadOnly, 2);
    input.Write(bench.queue, 2, host);
    EXPECT(contents(bench.queue, input) == host);
    EXPECT(clcuda_buffer_flags(input()) == CLCUDA_BUFFER_READ_ONLY);
    const Buffer<int> output(bench.context, BufferAccess::kWriteOnly, 2);
    EXPECT_THROW(LogicError, "kWriteOnly", output.Read(bench.queue, 2, host));
    EXPECT_THROW(LogicError, "kWriteOnly", output.ReadAsync(bench.queue, 2, host));

    clcuda_buffer *raw = Buffer<int>(bench.context, BufferAccess::kNotOwned, 2)();
    const Buffer<int> around(raw);
    clcuda_buffer_release(raw);
    input.CopyTo(bench.queue, 2, around);
    EXPECT(contents(bench.queue, around) == host);
}

inline void a_bad_transfer_changes_nothing(Bench &bench) {
    const Queue &queue = bench.queue;
    const Ints before = {1, 2, 3, 4};
    Buffer<int> buffer(bench.context, queue, before.begin(), before.end());
    Ints small(2, 0);
    Ints large(8, 0);
    BufferHost<int> locked(bench.context, 2);
    const char *too_small = "3 elements, but the host's buffer has 2";
    EXPECT_THROW(LogicError, too_small, buffer.Read(queue, 3, small));
    EXPECT_THROW(LogicError, too_small, buffer.ReadAsync(queue, 3, locked));
    EXPECT_THROW(LogicError, too_small, buffer.Write(queue, 3, locked));
    EXPECT_THROW(LogicError, too_small, buffer.WriteAsync(queue, 3, small));
    EXPECT_THROW(LogicError, "do not fit in its 4", buffer.Write(queue, 2, small, 3));
    EXPECT_THROW(LogicError, "do not fit in its 4", buffer.WriteAsync(queue, 2, small, SIZE_MAX));
    EXPECT_THROW(CLCudaAPIError, "OUT_OF_BOUNDS", buffer.Read(queue, 5, large));
    EXPECT_THROW(LogicError, "size_t", buffer.Read(queue, 1, large, SIZE_MAX / 4 + 1));
    EXPECT_THROW(CLCudaAPIError, "OUT_OF_BOUNDS",
                 Buffer<int>(bench.context, 8).CopyTo(queue, 5, buffer));
    EXPECT_THROW(CLCudaAPIError, "WRONG_CONTEXT",
                 buffer.Write(Queue(Context(bench.device), bench.device), 2, small));
    EXPECT_THROW(LogicError, "size_t", Buffer<int>(bench.context, SIZE_MAX / 4 + 2));
    EXPECT_THROW(CLCudaAPIError, "OUT_OF_DEVICE_MEMORY", Buffer<int>(bench.context, SIZE_MAX / 8));
    EXPECT(contents(queue, buffer) == before);
}

} // namespace test

#endif
