// Not aliases of Thrust's iterators: those differ in constructors, conversions and the system they select.
#pragma once
#include <cub/config.cuh>
#include <cudashim/cub/namespace.cuh>
#include <cstddef>
#include <ostream>
#include <thrust/iterator/iterator_facade.h>
#include <thrust/iterator/iterator_traits.h>
#ifdef __CUDACC__
#include <cub/iterator/tex_obj_input_iterator.cuh>
#include <cub/thread/thread_load.cuh>
#include <cub/thread/thread_store.cuh>
#endif

CUDASHIM_CUB_BEGIN

// What the iterators share, given Self's += and -=. Any Thrust system may run them.
template <class Self, class Value, class Offset>
struct cudashim_iterator {
  using self_type = Self;
  using difference_type = Offset;
  using value_type = Value;
  using reference = Value;
  using pointer = ::cuda::std::conditional_t<::cuda::std::is_void_v<Value>, void, ::cuda::std::add_pointer_t<Value>>;
  using iterator_category = typename THRUST_NS_QUALIFIER::iterator_facade<
      Self, int, THRUST_NS_QUALIFIER::any_system_tag, THRUST_NS_QUALIFIER::random_access_traversal_tag, int>::iterator_category;

  _CCCL_HOST_DEVICE Self& operator++() { return self() += 1; }
  _CCCL_HOST_DEVICE Self& operator--() { return self() -= 1; }
  _CCCL_HOST_DEVICE Self operator++(int) {
    Self before = self();
    ++self();
    return before;
  }
  _CCCL_HOST_DEVICE Self operator--(int) {
    Self before = self();
    --self();
    return before;
  }

private:
  _CCCL_HOST_DEVICE Self& self() { return static_cast<Self&>(*this); }
};

// An iterator that only counts its position.
template <class Self, class Value, class Offset>
struct cudashim_positioned_iterator : cudashim_iterator<Self, Value, Offset> {
  template <class Steps>
  _CCCL_HOST_DEVICE Self& operator+=(Steps steps) {
    position += steps;
    return static_cast<Self&>(*this);
  }
  template <class Steps>
  _CCCL_HOST_DEVICE Self& operator-=(Steps steps) {
    position -= steps;
    return static_cast<Self&>(*this);
  }
  template <class Steps>
  _CCCL_HOST_DEVICE Self operator+(Steps steps) const { return Self(static_cast<const Self&>(*this)) += steps; }
  template <class Steps>
  _CCCL_HOST_DEVICE Self operator-(Steps steps) const { return Self(static_cast<const Self&>(*this)) -= steps; }
  _CCCL_HOST_DEVICE Offset operator-(Self start) const { return position - start.position; }

protected:
  _CCCL_HOST_DEVICE explicit cudashim_positioned_iterator(Offset start) : position(start) {}
  Offset position;
};

template <class Value, class Offset = ::std::ptrdiff_t>
class ConstantInputIterator : public cudashim_positioned_iterator<ConstantInputIterator<Value, Offset>, Value, Offset> {
  Value constant;

public:
  _CCCL_HOST_DEVICE ConstantInputIterator(Value repeated, Offset start = 0)
      : ConstantInputIterator::cudashim_positioned_iterator(start), constant(repeated) {}

  _CCCL_HOST_DEVICE Value operator*() const { return constant; }
  _CCCL_HOST_DEVICE Value* operator->() { return &constant; }
  template <class Steps>
  _CCCL_HOST_DEVICE Value operator[](Steps) const { return constant; }

  _CCCL_HOST_DEVICE bool operator==(const ConstantInputIterator& other) const {
    return this->position == other.position && constant == other.constant;
  }
  _CCCL_HOST_DEVICE bool operator!=(const ConstantInputIterator& other) const {
    return this->position != other.position || constant != other.constant;
  }
  friend ::std::ostream& operator<<(::std::ostream& stream, const ConstantInputIterator& shown) {
    return stream << "[" << shown.constant << "," << shown.position << "]";
  }
};

template <class Offset = ::std::ptrdiff_t>
class DiscardOutputIterator : public cudashim_positioned_iterator<DiscardOutputIterator<Offset>, void, Offset> {
public:
  _CCCL_HOST_DEVICE DiscardOutputIterator(Offset start = 0) : DiscardOutputIterator::cudashim_positioned_iterator(start) {}

  _CCCL_HOST_DEVICE DiscardOutputIterator& operator*() { return *this; }
  template <class Steps>
  _CCCL_HOST_DEVICE DiscardOutputIterator& operator[](Steps) { return *this; }
  template <class Discarded>
  _CCCL_HOST_DEVICE void operator=(const Discarded&) {}
  _CCCL_HOST_DEVICE operator void*() const { return nullptr; }

  _CCCL_HOST_DEVICE bool operator==(const DiscardOutputIterator& other) const { return this->position == other.position; }
  _CCCL_HOST_DEVICE bool operator!=(const DiscardOutputIterator& other) const { return this->position != other.position; }
  friend ::std::ostream& operator<<(::std::ostream& stream, const DiscardOutputIterator& shown) {
    return stream << "[" << shown.position << "]";
  }
};

// Steps become a Value before they are added, so narrow types wrap and floating types round as they did.
template <class Value, class Offset = ::std::ptrdiff_t>
class CountingInputIterator : public cudashim_iterator<CountingInputIterator<Value, Offset>, Value, Offset> {
  Value count;

public:
  _CCCL_HOST_DEVICE CountingInputIterator(const Value& start) : count(start) {}

  _CCCL_HOST_DEVICE Value operator*() const { return count; }
  _CCCL_HOST_DEVICE Value* operator->() { return &count; }
  template <class Steps>
  _CCCL_HOST_DEVICE Value operator[](Steps steps) const { return count + Value(steps); }

  template <class Steps>
  _CCCL_HOST_DEVICE CountingInputIterator& operator+=(Steps steps) {
    count += Value(steps);
    return *this;
  }
  template <class Steps>
  _CCCL_HOST_DEVICE CountingInputIterator& operator-=(Steps steps) {
    count -= steps;
    return *this;
  }
  template <class Steps>
  _CCCL_HOST_DEVICE CountingInputIterator operator+(Steps steps) const { return Value(count + Value(steps)); }
  template <class Steps>
  _CCCL_HOST_DEVICE CountingInputIterator operator-(Steps steps) const { return Value(count - Value(steps)); }
  _CCCL_HOST_DEVICE Offset operator-(CountingInputIterator start) const { return Offset(count - start.count); }

  _CCCL_HOST_DEVICE bool operator==(const CountingInputIterator& other) const { return count == other.count; }
  _CCCL_HOST_DEVICE bool operator!=(const CountingInputIterator& other) const { return count != other.count; }
  friend ::std::ostream& operator<<(::std::ostream& stream, const CountingInputIterator& shown) {
    return stream << "[" << shown.count << "]";
  }
};

// Whatever the function returns is converted to Value.
template <class Value, class Function, class Source, class Offset = ::std::ptrdiff_t>
class TransformInputIterator
    : public cudashim_iterator<TransformInputIterator<Value, Function, Source, Offset>, Value, Offset> {
  Function function;
  Source source;

public:
  _CCCL_HOST_DEVICE TransformInputIterator(Source from, Function applied) : function(applied), source(from) {}

  _CCCL_HOST_DEVICE Value operator*() const { return function(*source); }
  template <class Steps>
  _CCCL_HOST_DEVICE Value operator[](Steps steps) const { return function(source[steps]); }

  // The source may have ++ and no +=.
  _CCCL_HOST_DEVICE TransformInputIterator& operator++() {
    source++;
    return *this;
  }
  using cudashim_iterator<TransformInputIterator, Value, Offset>::operator++;
  template <class Steps>
  _CCCL_HOST_DEVICE TransformInputIterator& operator+=(Steps steps) {
    source += steps;
    return *this;
  }
  template <class Steps>
  _CCCL_HOST_DEVICE TransformInputIterator& operator-=(Steps steps) {
    source -= steps;
    return *this;
  }
  template <class Steps>
  _CCCL_HOST_DEVICE TransformInputIterator operator+(Steps steps) const { return {Source(source + steps), function}; }
  template <class Steps>
  _CCCL_HOST_DEVICE TransformInputIterator operator-(Steps steps) const { return {Source(source - steps), function}; }
  _CCCL_HOST_DEVICE Offset operator-(TransformInputIterator start) const { return source - start.source; }

  _CCCL_HOST_DEVICE bool operator==(const TransformInputIterator& other) const { return source == other.source; }
  _CCCL_HOST_DEVICE bool operator!=(const TransformInputIterator& other) const { return source != other.source; }
  friend ::std::ostream& operator<<(::std::ostream& stream, const TransformInputIterator&) { return stream; }
};

#ifdef __CUDACC__
template <class Value, int, class Offset = ::std::ptrdiff_t>
using TexRefInputIterator = TexObjInputIterator<Value, Offset>;
#endif

CUDASHIM_CUB_END
