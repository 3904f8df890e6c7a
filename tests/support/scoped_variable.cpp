#include "tests/support/scoped_variable.hpp"

#include <cstdlib>

namespace weft::test {

ScopedVariable::ScopedVariable(const char* name, const std::string& value) : name_(name) {
  if (const char* earlier = std::getenv(name)) earlier_ = earlier;
  setenv(name, value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() { earlier_ ? setenv(name_, earlier_->c_str(), 1) : unsetenv(name_); }

}  // namespace weft::test
