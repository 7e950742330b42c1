#include "armnn_profile.hpp"
#include "runtime.hpp"

#include <armnn/ArmNN.hpp>
#include <armnnTfLiteParser/ITfLiteParser.hpp>

#include <sstream>

namespace {

class ArmNN : public Session {
public:
    explicit ArmNN(const Job& job) : folder(job.folder)
    {
        armnn::OptimizerOptionsOpaque options;
        if (job.threads) {
            options.AddModelOption(armnn::BackendOptions("CpuAcc", {{"NumberOfThreads", static_cast<unsigned>(job.threads)}}));
        }
        const auto parser = armnnTfLiteParser::ITfLiteParser::Create();
        std::vector<std::string> messages;
        try {
            // Only one backend is offered, so a layer that it lacks is an error and no fallback.
            const auto network = parser->CreateNetworkFromBinaryFile((folder + "/model.tflite").c_str());
            auto optimized = armnn::Optimize(*network, {job.backend == "neon" ? "CpuAcc" : "CpuRef"}, runtime->GetDeviceSpec(),
                                             options, messages);
            if (std::string error; runtime->LoadNetwork(id, std::move(optimized), error) != armnn::Status::Success) {
                throw armnn::Exception(error);
            }
        } catch (const armnn::Exception& error) {
            std::string text = error.what();
            for (const auto& message : messages) {
                text += " " + message;
            }
            fail(text, "(?:Operator not supported.*? / |Layer of type (?=\\w+ is not supported on any))(\\w+)");
        }
        bind(*parser, job.inputs);
        runtime->GetProfiler(id)->EnableProfiling(true);
    }

    void run() override
    {
        if (runtime->EnqueueWorkload(id, given, taken) != armnn::Status::Success) {
            throw std::runtime_error("Arm NN could not run the model");
        }
        if (const auto profiler = runtime->GetProfiler(id); profiler->IsProfilingEnabled()) {
            std::ostringstream events;
            profiler->AnalyzeEventsAndWriteResults(events);
            profiler->EnableProfiling(false);
            ran = backendInProfile(events.str(), operators(folder));
        }
    }

    Tensors outputs() const override { return results; }

    std::string backend() const override { return ran; }

private:
    void bind(const armnnTfLiteParser::ITfLiteParser& parser, const Tensors& inputs)
    {
        const auto names = parser.GetSubgraphInputTensorNames(0);
        requireEqual(inputs.size(), names.size(), "inputs");
        for (size_t index = 0; index < names.size(); ++index) {
            const auto [binding, info] = parser.GetNetworkInputBindingInfo(0, names[index]);
            requireEqual(inputs[index].size(), info.GetNumBytes(), "bytes in an input");
            given.emplace_back(binding, armnn::ConstTensor(info, inputs[index].data()));
        }
        for (const auto& name : parser.GetSubgraphOutputTensorNames(0)) {
            const auto binding = parser.GetNetworkOutputBindingInfo(0, name).first;
            const auto info = runtime->GetOutputTensorInfo(id, binding);
            taken.emplace_back(binding, armnn::Tensor(info, results.emplace_back(info.GetNumBytes()).data()));
        }
    }

    armnn::IRuntimePtr runtime = armnn::IRuntime::Create({});
    armnn::NetworkId id = 0;
    armnn::InputTensors given;
    armnn::OutputTensors taken;
    Tensors results;
    std::string folder, ran;
};

}  // namespace

std::unique_ptr<Session> open(const Job& job)
{
    requireFirstGraph(job);
    return std::make_unique<ArmNN>(job);
}
