// What main.cpp asks of each runtime.
#pragma once

#include "folder.hpp"

#include <memory>
#include <regex>
#include <stdexcept>

struct Job {
    std::string folder, backend;
    int threads = 0;  // or the runtime's own number
    std::string signature;
    std::vector<Layout> layouts;  // of the inputs
    Tensors inputs;               // whose values may change between runs
};

// How many of the model's operators a delegate has taken.
struct Share {
    size_t taken = 0, all = 0;
};

// Its text is the name of the operator that the runtime lacks.
struct Unsupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Session {
    virtual ~Session() = default;
    virtual void run() = 0;
    virtual Tensors outputs() const = 0;
    // The backend that did the first run's work.
    virtual std::string backend() const = 0;
    virtual Share delegated() const { return {}; }
    // Whether any of the work is done in half precision.
    virtual bool isHalf() const { return false; }
};

// The job outlives the session.
std::unique_ptr<Session> open(const Job& job);

// Runtimes say what they lack only in messages. The pattern's group is the operator's name.
[[noreturn]] inline void fail(const std::string& message, const char* unsupported)
{
    std::smatch found;
    if (std::regex_search(message, found, std::regex(unsupported))) {
        throw Unsupported(found[1]);
    }
    throw std::runtime_error(message);
}

inline void requireEqual(size_t given, size_t taken, const std::string& what)
{
    if (given != taken) {
        throw std::runtime_error(
            "The runtime has " + std::to_string(taken) + " " + what + ", and the check " + std::to_string(given));
    }
}

inline void requireFirstGraph(const Job& job)
{
    if (!job.signature.empty()) {
        throw Unsupported("signatures other than the first");
    }
}
