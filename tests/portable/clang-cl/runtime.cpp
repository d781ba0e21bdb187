// The little that the headers of MinGW's C++ library expect to link with, under the names that clang-cl gives it.

void *operator new(size_t size) {
    void *block = malloc(size ? size : 1);
    if (!block) abort();
    return block;
}
void operator delete(void *block) noexcept { free(block); }
void operator delete(void *block, size_t) noexcept { free(block); }

namespace std {
void __throw_bad_alloc() { abort(); }
void __throw_bad_array_new_length() { abort(); }
void __throw_length_error(const char *) { abort(); }
void __throw_logic_error(const char *) { abort(); }
void __throw_out_of_range_fmt(const char *, ...) { abort(); }
} // namespace std
