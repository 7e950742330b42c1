#include "runtime.hpp"

#include <tensorflow/lite/delegates/xnnpack/xnnpack_delegate.h>
#include <tensorflow/lite/interpreter.h>
#include <tensorflow/lite/kernels/register.h>
#include <tensorflow/lite/model.h>

#include <algorithm>
#include <cstring>

namespace {

const std::string half = "xnnpack_fp16";

struct Messages : tflite::ErrorReporter {
    std::string text;

    int Report(const char* format, va_list arguments) override
    {
        char line[500];
        const int length = vsnprintf(line, sizeof line, format, arguments);
        text += std::string(line) + " ";
        return length;
    }
};

class TfLite : public Session {
public:
    explicit TfLite(const Job& job) : job(job)
    {
        // XNNPACK comes as it does to an app: by the usual resolver.
        const tflite::OpResolver& chosen = job.backend == "xnnpack" ? usual : plain;
        model = tflite::FlatBufferModel::BuildFromFile((job.folder + "/model.tflite").c_str(), &messages);
        require(model && tflite::InterpreterBuilder(*model, chosen)(&interpreter, job.threads ? job.threads : -1) == kTfLiteOk);
        graph = interpreter->subgraph(job.signature.empty() ? 0 : interpreter->GetSubgraphIndexFromSignature(job.signature.c_str()));
        require(graph != nullptr);
        operatorCount = graph->execution_plan().size();
        requireEqual(job.inputs.size(), graph->inputs().size(), "inputs");
        for (size_t index = 0; index < job.layouts.size(); ++index) {
            resize(graph->inputs()[index], {job.layouts[index].shape.begin(), job.layouts[index].shape.end()});
        }
        if (job.backend == half) {
            useHalfPrecision();
        }
        if (job.signature.empty()) {
            require(interpreter->AllocateTensors() == kTfLiteOk);
        } else {
            auto* const runner = interpreter->GetSignatureRunner(job.signature.c_str());
            require(runner && runner->AllocateTensors() == kTfLiteOk);
        }
    }

    void run() override
    {
        for (size_t index = 0; index < job.inputs.size(); ++index) {
            const Bytes& input = job.inputs[index];
            TfLiteTensor* tensor = graph->tensor(graph->inputs()[index]);
            if (tensor->type == kTfLiteString) {
                TfLiteTensorRealloc(input.size(), tensor);
            }
            requireEqual(input.size(), tensor->bytes, "bytes in an input");
            std::memcpy(tensor->data.raw, input.data(), tensor->bytes);
        }
        require(graph->Invoke() == kTfLiteOk);
    }

    Tensors outputs() const override
    {
        Tensors found;
        for (int index : graph->outputs()) {
            const TfLiteTensor* tensor = graph->tensor(index);
            found.emplace_back(tensor->data.raw, tensor->data.raw + tensor->bytes);
        }
        return found;
    }

    std::string backend() const override { return operatorsLeft() < operatorCount ? (delegate ? half : "xnnpack") : "cpu"; }

    bool isHalf() const override { return backend() == half; }

    Share delegated() const override
    {
        return job.backend == "cpu" ? Share{} : Share{operatorCount - operatorsLeft(), operatorCount};
    }

private:
    void useHalfPrecision()
    {
        auto options = TfLiteXNNPackDelegateOptionsDefault();
        options.flags |= TFLITE_XNNPACK_DELEGATE_FLAG_FORCE_FP16;
        options.num_threads = job.threads;
        delegate.reset(TfLiteXNNPackDelegateCreate(&options));
        if (interpreter->ModifyGraphWithDelegate(delegate.get()) != kTfLiteOk) {
            throw Unsupported("half precision for this model on this CPU");
        }
    }

    void resize(int tensor, const std::vector<int>& shape)
    {
        if (!TfLiteIntArrayEqualsArray(graph->tensor(tensor)->dims, shape.size(), shape.data())) {
            require(graph->ResizeInputTensorStrict(tensor, shape) == kTfLiteOk);
        }
    }

    size_t operatorsLeft() const
    {
        const auto& plan = graph->execution_plan();
        return std::count_if(plan.begin(), plan.end(), [this](int node) { return !graph->node_and_registration(node)->first.delegate; });
    }

    void require(bool succeeded) const
    {
        // Our build refuses such an operator: see roles/tflite/files/channel_scales.hpp.
        if (std::smatch found; !succeeded && std::regex_search(messages.text, found, std::regex("has no (\\w+) that reads the scales"))) {
            throw Unsupported(found.str(1) + " for weights that do not have one scale for the whole tensor");
        }
        if (!succeeded) {
            fail(messages.text, "(?:unresolved custom op: |find op for builtin opcode '|\\((?=Flex))(\\w+(?:' version '\\d+)?)");
        }
    }

    const Job& job;
    Messages messages;
    const tflite::ops::builtin::BuiltinOpResolver usual;
    const tflite::ops::builtin::BuiltinOpResolverWithoutDefaultDelegates plain;
    std::unique_ptr<tflite::FlatBufferModel> model;
    std::unique_ptr<TfLiteDelegate, void (*)(TfLiteDelegate*)> delegate{nullptr, TfLiteXNNPackDelegateDelete};
    std::unique_ptr<tflite::Interpreter> interpreter;
    tflite::Subgraph* graph = nullptr;
    size_t operatorCount = 0;
};

}  // namespace

std::unique_ptr<Session> open(const Job& job)
{
    return std::make_unique<TfLite>(job);
}
