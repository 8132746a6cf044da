/* Typed memory on the host and on the device. */
#ifndef CLCUDA_CLCUDAAPI_BUFFER_HPP
#define CLCUDA_CLCUDAAPI_BUFFER_HPP

#include <clcuda/clcudaapi/queue.hpp>

#include <cstdint>
#include <iterator>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace CLCudaAPI {
namespace detail {

template <typename T> size_t Bytes(size_t count) {
    if (count > SIZE_MAX / sizeof(T))
        throw LogicError("Buffer: " + std::to_string(count) + " elements of " +
                         std::to_string(sizeof(T)) + " bytes are more than size_t can count");
    return count * sizeof(T);
}

/* The data of a vector or a BufferHost that is to give or take `count` elements. */
template <typename Host> auto DataFor(Host &host, size_t count) -> decltype(host.data()) {
    if (host.size() < count)
        throw LogicError("Buffer: the transfer has " + std::to_string(count) +
                         " elements, but the host's buffer has " + std::to_string(host.size()));
    return host.data();
}

} // namespace detail

/* Page-locked memory, which makes transfers fastest and truly asynchronous. It starts as zeros. */
template <typename T> class BufferHost {
  public:
    explicit BufferHost(const Context &context, size_t count) : count_(count) {
        buffer_.Adopt(detail::CheckResult(
            clcuda_host_buffer_create(context(), detail::Bytes<T>(count)), "BufferHost"));
        data_ = static_cast<T *>(clcuda_host_buffer_data(buffer_.get()));
        std::uninitialized_fill_n(data_, count, T());
    }

    /* In bytes. */
    size_t GetSize() const {
        return count_ * sizeof(T);
    }

    /* As in std::vector. */
    /* clang-format off */
    size_t size() const { return count_; }
    T *data() { return data_; }
    T *begin() { return data_; }
    T *end() { return data_ + count_; }
    T &operator[](size_t index) { return data_[index]; }
    const T *data() const { return data_; }
    const T *begin() const { return data_; }
    const T *end() const { return data_ + count_; }
    const T &operator[](size_t index) const { return data_[index]; }
    /* clang-format on */

  private:
    detail::Shared<clcuda_host_buffer> buffer_;
    size_t count_;
    T *data_ = nullptr;
};

/* What kernels do with a buffer. The host may write any, and read all but a kWriteOnly one.
 * A new kNotOwned buffer is read and written, and lasts until the caller releases its handle. */
enum class BufferAccess { kReadOnly, kWriteOnly, kReadWrite, kNotOwned };

/* In a transfer `offset` is the first element on the device, and the host's side starts at 0. The
 * plain forms return when they are done. An Async form uses the host's memory until the queue has
 * finished. A vector or BufferHost that is too small is a LogicError, and so is a write past the
 * end; the library refuses a read or a copy past the end. */
template <typename T> class Buffer {
  public:
    /* Its contents are undefined. */
    explicit Buffer(const Context &context, BufferAccess access, size_t count) : access_(access) {
        const unsigned flags = access == BufferAccess::kReadOnly    ? CLCUDA_BUFFER_READ_ONLY
                               : access == BufferAccess::kWriteOnly ? CLCUDA_BUFFER_WRITE_ONLY
                                                                    : CLCUDA_BUFFER_READ_WRITE;
        buffer_.Adopt(detail::CheckResult(
            clcuda_buffer_create(context(), detail::Bytes<T>(count), flags), "Buffer"));
        if (access == BufferAccess::kNotOwned)
            clcuda_buffer_retain(buffer_.get());
    }
    explicit Buffer(const Context &context, size_t count)
        : Buffer(context, BufferAccess::kReadWrite, count) {}

    /* A copy of a range of forward iterators, which is complete on return. */
    template <typename Iterator>
    explicit Buffer(const Context &context, const Queue &queue, Iterator first, Iterator last)
        : Buffer(context, static_cast<size_t>(std::distance(first, last))) {
        using IsContiguous = std::integral_constant<
            bool,
            std::is_convertible<Iterator, const T *>::value ||
                std::is_convertible<Iterator, typename std::vector<T>::const_iterator>::value>;
        WriteRange(queue, first, last, IsContiguous());
    }

    explicit Buffer(clcuda_buffer *buffer) : access_(BufferAccess::kNotOwned) {
        buffer_.Adopt(clcuda_buffer_retain(buffer));
    }

    void Read(const Queue &queue, size_t count, T *host, size_t offset = 0) const {
        detail::Check(clcuda_buffer_read(Readable(), queue(), detail::Bytes<T>(offset),
                                         detail::Bytes<T>(count), host),
                      "Buffer::Read");
    }
    void Read(const Queue &queue, size_t count, std::vector<T> &host, size_t offset = 0) const {
        Read(queue, count, detail::DataFor(host, count), offset);
    }
    void Read(const Queue &queue, size_t count, BufferHost<T> &host, size_t offset = 0) const {
        Read(queue, count, detail::DataFor(host, count), offset);
    }

    void ReadAsync(const Queue &queue, size_t count, T *host, size_t offset = 0) const {
        detail::Check(clcuda_buffer_read_async(Readable(), queue(), detail::Bytes<T>(offset),
                                               detail::Bytes<T>(count), host, nullptr),
                      "Buffer::ReadAsync");
    }
    void ReadAsync(const Queue &queue, size_t count, std::vector<T> &host,
                   size_t offset = 0) const {
        ReadAsync(queue, count, detail::DataFor(host, count), offset);
    }
    void ReadAsync(const Queue &queue, size_t count, BufferHost<T> &host, size_t offset = 0) const {
        ReadAsync(queue, count, detail::DataFor(host, count), offset);
    }

    void Write(const Queue &queue, size_t count, const T *host, size_t offset = 0) {
        RequireRoom(count, offset);
        detail::Check(clcuda_buffer_write(buffer_.get(), queue(), offset * sizeof(T),
                                          count * sizeof(T), host),
                      "Buffer::Write");
    }
    void Write(const Queue &queue, size_t count, const std::vector<T> &host, size_t offset = 0) {
        Write(queue, count, detail::DataFor(host, count), offset);
    }
    void Write(const Queue &queue, size_t count, const BufferHost<T> &host, size_t offset = 0) {
        Write(queue, count, detail::DataFor(host, count), offset);
    }

    void WriteAsync(const Queue &queue, size_t count, const T *host, size_t offset = 0) {
        RequireRoom(count, offset);
        detail::Check(clcuda_buffer_write_async(buffer_.get(), queue(), offset * sizeof(T),
                                                count * sizeof(T), host, nullptr),
                      "Buffer::WriteAsync");
    }
    void WriteAsync(const Queue &queue, size_t count, const std::vector<T> &host,
                    size_t offset = 0) {
        WriteAsync(queue, count, detail::DataFor(host, count), offset);
    }
    void WriteAsync(const Queue &queue, size_t count, const BufferHost<T> &host,
                    size_t offset = 0) {
        WriteAsync(queue, count, detail::DataFor(host, count), offset);
    }

    /* From the start of this buffer to the start of the other. */
    void CopyTo(const Queue &queue, size_t count, const Buffer &destination) const {
        detail::Check(clcuda_buffer_copy(buffer_.get(), queue(), 0, detail::Bytes<T>(count),
                                         destination(), 0),
                      "Buffer::CopyTo");
    }
    void CopyToAsync(const Queue &queue, size_t count, const Buffer &destination) const {
        detail::Check(clcuda_buffer_copy_async(buffer_.get(), queue(), 0, detail::Bytes<T>(count),
                                               destination(), 0, nullptr),
                      "Buffer::CopyToAsync");
    }

    /* In bytes. */
    size_t GetSize() const {
        return clcuda_buffer_size(detail::Present(buffer_.get(), "Buffer"));
    }

    clcuda_buffer *const &operator()() const {
        return buffer_.get();
    }

  private:
    clcuda_buffer *Readable() const {
        if (access_ == BufferAccess::kWriteOnly)
            throw LogicError("Buffer: it is kWriteOnly, and so cannot be read");
        return buffer_.get();
    }

    void RequireRoom(size_t count, size_t offset) const {
        const size_t room = GetSize() / sizeof(T);
        if (offset > room || count > room - offset)
            throw LogicError("Buffer: " + std::to_string(count) + " elements at offset " +
                             std::to_string(offset) + " do not fit in its " + std::to_string(room));
    }

    template <typename Iterator>
    void WriteRange(const Queue &queue, Iterator first, Iterator last, std::true_type) {
        const T *host = first == last ? nullptr : std::addressof(*first);
        Write(queue, static_cast<size_t>(last - first), host);
    }
    template <typename Iterator>
    void WriteRange(const Queue &queue, Iterator first, Iterator last, std::false_type) {
        const std::vector<T> gathered(first, last);
        Write(queue, gathered.size(), gathered);
    }

    detail::Shared<clcuda_buffer> buffer_;
    BufferAccess access_;
};

} // namespace CLCudaAPI

#endif
