#pragma once

#include <sys/eventfd.h>

#include "core/error.hpp"
#include "core/process.hpp"

namespace weft::render {

// Lets any thread wake one that waits in poll().
class Alarm {
 public:
  Alarm() {
    event_.number = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (event_.number < 0) throw Error("can't open a descriptor for the renderer");
  }

  int descriptor() const { return event_.number; }
  void ring() const { eventfd_write(event_.number, 1); }
  // Returns whether it has rung since the last call.
  bool reset() const {
    eventfd_t rings = 0;
    return eventfd_read(event_.number, &rings) == 0;
  }

 private:
  OwnedDescriptor event_;
};

}  // namespace weft::render
