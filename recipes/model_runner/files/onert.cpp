#include "runtime.hpp"

#include <onert_api.h>

#include <cstdlib>
#include <iostream>
#include <numeric>
#include <sstream>

namespace {

size_t bytes(const nnfw_tensorinfo& info)
{
    const std::vector<size_t> sizes{4, 4, 1, 1, 1, 8, 1, 2};
    return std::accumulate(info.dims, info.dims + info.rank, sizes.at(info.dtype), std::multiplies<size_t>());
}

// ONE writes its reasons to std::cerr.
template <typename... Parameters, typename... Arguments>
void call(int (*function)(Parameters...), Arguments... arguments)
{
    std::stringbuf messages;
    auto* const original = std::cerr.rdbuf(&messages);
    const int status = function(arguments...);
    std::cerr.rdbuf(original);
    if (status != 0) {
        fail(messages.str(), "(?:Unsupported operation: |NYI for operation ')(\\w*)");
    }
}

class Onert : public Session {
public:
    Onert(const std::string& path, const std::string& backend, const Tensors& inputs) : only(backend)
    {
        call(nnfw_create_session, &session);
        call(nnfw_load_model_from_file, session, path.c_str());
        call(nnfw_set_available_backends, session, backend.c_str());
        call(nnfw_prepare, session);
        uint32_t count = 0;
        nnfw_tensorinfo info{};
        call(nnfw_input_size, session, &count);
        requireEqual(inputs.size(), count, "inputs");
        for (uint32_t index = 0; index < count; ++index) {
            call(nnfw_input_tensorinfo, session, index, &info);
            requireEqual(inputs[index].size(), bytes(info), "bytes in an input");
            call(nnfw_set_input, session, index, info.dtype, inputs[index].data(), bytes(info));
        }
        call(nnfw_output_size, session, &count);
        for (uint32_t index = 0; index < count; ++index) {
            call(nnfw_output_tensorinfo, session, index, &info);
            call(nnfw_set_output, session, index, info.dtype, results.emplace_back(bytes(info)).data(), bytes(info));
        }
    }

    ~Onert() override { nnfw_close_session(session); }

    void run() override { call(nnfw_run, session); }

    Tensors outputs() const override { return results; }

    // ONE cannot be asked. It was given no other, and no other is shipped.
    std::string backend() const override { return only; }

private:
    nnfw_session* session = nullptr;
    std::string only;
    Tensors results;
};

}  // namespace

std::unique_ptr<Session> open(const Job& job)
{
    requireFirstGraph(job);
    // ONE crashes on a custom operator that it does not know.
    const std::regex known("BroadcastTo|FusedBatchNormV3|StatelessRandomUniform|TFLite_Detection_PostProcess");
    for (const auto& [code, name] : operators(job.folder)) {
        if (code == customCode && !std::regex_match(name, known)) {
            throw Unsupported(name);
        }
    }
    if (job.threads) {
        setenv("NUM_THREADS", std::to_string(job.threads).c_str(), 1);
    }
    return std::make_unique<Onert>(job.folder + "/model.tflite", job.backend, job.inputs);
}
