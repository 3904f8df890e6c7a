#pragma once

#include <future>
#include <thread>

#include "core/mailbox.hpp"
#include "core/threads.hpp"

namespace weft {

// A thread that runs tasks in turn. Its destructor waits for those that it has been given.
class BackgroundThread {
 public:
  explicit BackgroundThread(const char* name)
      : thread_([this, name] {
          name_thread(name);
          while (auto task = tasks_.take()) (*task)();
        }) {}
  ~BackgroundThread() { tasks_.close(); }

  // The result throws what the task threw, each time that it is asked.
  template <typename Task>
  std::shared_future<void> run(Task task) {
    std::packaged_task<void()> packaged(std::move(task));
    std::shared_future<void> result = packaged.get_future();
    tasks_.post(std::move(packaged), 0);
    return result;
  }

 private:
  Mailbox<std::packaged_task<void()>> tasks_{1};
  std::jthread thread_;
};

}  // namespace weft
