#include "runtime.hpp"

#include <onnxruntime_cxx_api.h>

namespace {

const char* const lacking = "(?:find an implementation for |No Op registered for |Fatal error: (?=\\S+ is not a registered))([\\w.:]+)";

size_t bytesOfOne(ONNXTensorElementDataType type)
{
    // By ONNX's numbers for the types, from float to uint64.
    const std::vector<size_t> sizes{0, 4, 1, 1, 2, 2, 4, 8, 0, 1, 2, 8, 4, 8};
    return sizes.at(type);
}

Bytes bytesOf(const Ort::Value& value)
{
    const auto info = value.GetTensorTypeAndShapeInfo();
    if (info.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING) {
        const auto* data = static_cast<const char*>(value.GetTensorRawData());
        return {data, data + info.GetElementCount() * bytesOfOne(info.GetElementType())};
    }
    std::vector<std::string> strings;
    while (strings.size() < info.GetElementCount()) {
        strings.push_back(value.GetStringTensorElement(strings.size()));
    }
    return packStrings(strings);
}

class OnnxRuntime : public Session {
public:
    explicit OnnxRuntime(const Job& job)
    {
        Ort::SessionOptions options;
        options.SetIntraOpNumThreads(job.threads);
        try {
            session = Ort::Session(environment, (job.folder + "/model.onnx").c_str(), options);
        } catch (const Ort::Exception& error) {
            fail(error.what(), lacking);
        }
        requireEqual(job.inputs.size(), session.GetInputCount(), "inputs");
        for (size_t index = 0; index < job.inputs.size(); ++index) {
            inputNames.push_back(kept(session.GetInputNameAllocated(index, allocator)));
            const auto type = session.GetInputTypeInfo(index).GetTensorTypeAndShapeInfo().GetElementType();
            given.push_back(tensor(job.inputs[index], type, job.layouts.at(index).shape));
        }
        for (size_t index = 0; index < session.GetOutputCount(); ++index) {
            outputNames.push_back(kept(session.GetOutputNameAllocated(index, allocator)));
        }
    }

    void run() override
    {
        results = session.Run(Ort::RunOptions(), inputNames.data(), given.data(), given.size(), outputNames.data(), outputNames.size());
    }

    Tensors outputs() const override
    {
        Tensors found;
        for (const auto& value : results) {
            found.push_back(bytesOf(value));
        }
        return found;
    }

    // The library has no other execution provider.
    std::string backend() const override { return "cpu"; }

private:
    const char* kept(Ort::AllocatedStringPtr name) { return names.emplace_back(std::move(name)).get(); }

    Ort::Value tensor(const Bytes& data, ONNXTensorElementDataType type, const std::vector<int64_t>& shape)
    {
        if (type != ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING) {
            const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
            return Ort::Value::CreateTensor(memory, const_cast<char*>(data.data()), data.size(), shape.data(), shape.size(), type);
        }
        auto value = Ort::Value::CreateTensor(allocator, shape.data(), shape.size(), type);
        size_t index = 0;
        for (const auto& text : unpackStrings(data)) {
            value.FillStringTensorElement(text.c_str(), index++);
        }
        return value;
    }

    Ort::Env environment{ORT_LOGGING_LEVEL_ERROR};
    Ort::AllocatorWithDefaultOptions allocator;
    Ort::Session session{nullptr};
    std::vector<Ort::AllocatedStringPtr> names;
    std::vector<const char*> inputNames, outputNames;
    std::vector<Ort::Value> given, results;
};

}  // namespace

std::unique_ptr<Session> open(const Job& job)
{
    return std::make_unique<OnnxRuntime>(job);
}
