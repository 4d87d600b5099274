// The ranks step together, but rank 0 alone makes files, pictures and reports. When it needs
// something from the whole grid, it asks the other ranks, which do nothing but answer.
#pragma once

#include "sim/core/interface.hpp"
#include "sim/system/communicator.hpp"

#include <functional>

namespace eddyline {

enum class Question : std::uint8_t {
  none,
  field,
  velocity,
  arrows,
  cells,
  points,
  loads,
  state,
  hash,
  poisson,
  idle_cells
};

class Questions {
public:
  struct Message {
    Question question = Question::none;
    std::vector<std::byte> details;

    template <class T> [[nodiscard]] std::vector<T> as() const {
      std::vector<T> values(details.size() / sizeof(T));
      std::copy(details.begin(), details.end(), reinterpret_cast<std::byte*>(values.data()));
      return values;
    }
  };

  /// While it lives, the other ranks join in collective calls. It does nothing outside `on_root`,
  /// because the ranks are then together already.
  class Asking : Interface {
  public:
    template <class T = std::byte>
    Asking(Questions& questions, Question question, std::span<const T> details = {})
        : questions_(questions.ask(question, std::as_bytes(details)) ? &questions : nullptr) {}
    ~Asking() override;

  private:
    Questions* questions_;
    int exceptions_ = std::uncaught_exceptions();
  };

  explicit Questions(const Communicator& communicator) : communicator_(&communicator) {}

  /// Every rank calls it. Rank 0 does the work, and the others call `answer` for each question that
  /// the work asks. All get the work's result.
  std::int64_t on_root(const std::function<std::int64_t()>& work,
                       const std::function<void(const Message&)>& answer);

private:
  enum class Mode : std::uint8_t { together, root_alone, failed };

  bool ask(Question question, std::span<const std::byte> details);
  [[nodiscard]] Message broadcast(Message message) const;
  void set_mode(Mode mode);

  const Communicator* communicator_;
  Mode mode_ = Mode::together;
};

} // namespace eddyline
