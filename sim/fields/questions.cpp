#include "sim/fields/questions.hpp"

namespace eddyline {

Questions::Asking::~Asking() {
  if (questions_ != nullptr) {
    // After an exception, the other ranks may be in the middle of their answer.
    questions_->set_mode(std::uncaught_exceptions() > exceptions_ ? Mode::failed
                                                                  : Mode::root_alone);
  }
}

void Questions::set_mode(Mode mode) {
  mode_ = mode;
  communicator_->set_detached(mode != Mode::together);
}

Questions::Message Questions::broadcast(Message message) const {
  std::array header{static_cast<std::size_t>(message.question), message.details.size()};
  communicator_->broadcast(std::as_writable_bytes(std::span(header)));
  message.question = static_cast<Question>(header[0]);
  message.details.resize(header[1]);
  communicator_->broadcast(message.details);
  return message;
}

bool Questions::ask(Question question, std::span<const std::byte> details) {
  if (mode_ != Mode::root_alone) {
    return false;
  }
  set_mode(Mode::together);
  std::ignore = broadcast({question, {details.begin(), details.end()}});
  return true;
}

std::int64_t Questions::on_root(const std::function<std::int64_t()>& work,
                                const std::function<void(const Message&)>& answer) {
  if (communicator_->size() == 1) {
    return work();
  }
  if (communicator_->is_root()) {
    set_mode(Mode::root_alone);
    const std::int64_t result = work();
    if (!ask(Question::none, std::as_bytes(std::span(&result, 1)))) {
      throw std::logic_error("the ranks have fallen out of step");
    }
    return result;
  }
  for (;;) {
    const Message message = broadcast({});
    if (message.question == Question::none) {
      return message.as<std::int64_t>()[0];
    }
    answer(message);
  }
}

} // namespace eddyline
