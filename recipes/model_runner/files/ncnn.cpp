#include "runtime.hpp"

#include <ncnn/layer.h>
#include <ncnn/net.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fstream>

namespace {

const std::string half = "cpu_fp16";

struct Blob {
    std::string name;
    int batchAxis;  // which ncnn is not given, or -1
};

std::vector<Blob> blobs(const std::string& folder, const std::string& end)
{
    std::ifstream list(folder + "/blobs");
    std::vector<Blob> found;
    Blob blob;
    for (std::string own; list >> own >> blob.name >> blob.batchAxis;) {
        if (own == end) {
            found.push_back(blob);
        }
    }
    return found;
}

ncnn::Mat emptyMat(std::vector<int64_t> sizes, int batchAxis)
{
    if (batchAxis >= 0) {
        requireEqual(sizes.at(batchAxis), 1, "samples in a batch");
        sizes.erase(sizes.begin() + batchAxis);
    }
    const std::vector<int> size(sizes.rbegin(), sizes.rend());
    switch (size.size()) {
    case 0: return ncnn::Mat(1);
    case 1: return ncnn::Mat(size[0]);
    case 2: return ncnn::Mat(size[0], size[1]);
    case 3: return ncnn::Mat(size[0], size[1], size[2]);
    case 4: return ncnn::Mat(size[0], size[1], size[2], size[3]);
    default: throw Unsupported("inputs of more than 4 axes");
    }
}

// There may be a gap after each channel.
size_t bytesOfChannel(const ncnn::Mat& mat)
{
    return mat.elemsize * mat.w * mat.h * mat.d;
}

void fill(ncnn::Mat& mat, const char* data, size_t size)
{
    requireEqual(size, bytesOfChannel(mat) * mat.c, "bytes in an input");
    for (int channel = 0; channel < mat.c; ++channel) {
        std::memcpy(mat.channel(channel).data, data + channel * bytesOfChannel(mat), bytesOfChannel(mat));
    }
}

// ncnn's integers have 32 bits.
void fillWithNarrowed(ncnn::Mat& mat, const Bytes& data)
{
    const auto* wide = reinterpret_cast<const int64_t*>(data.data());
    const std::vector<int32_t> narrow(wide, wide + data.size() / sizeof *wide);
    fill(mat, reinterpret_cast<const char*>(narrow.data()), narrow.size() * sizeof(int32_t));
}

class Ncnn : public Session {
public:
    explicit Ncnn(const Job& job) : job(job), inputs(blobs(job.folder, "input")), wanted(blobs(job.folder, "output"))
    {
        // An app gets half precision unless it turns that off.
        if (job.backend != half) {
            net.opt.use_fp16_packed = net.opt.use_fp16_storage = net.opt.use_fp16_arithmetic = false;
        }
        if (job.threads) {
            net.opt.num_threads = job.threads;
        }
        for (const auto& [code, name] : operators(job.folder)) {
            if (!std::unique_ptr<ncnn::Layer>(ncnn::create_layer_cpu(name.c_str()))) {
                throw Unsupported(name);
            }
        }
        require(net.load_param((job.folder + "/model.param").c_str()) == 0, "ncnn cannot load model.param");
        loadWeights();
        requireEqual(job.inputs.size(), inputs.size(), "inputs");
    }

    void run() override
    {
        ncnn::Extractor extractor = net.create_extractor();
        for (size_t index = 0; index < inputs.size(); ++index) {
            const Layout& layout = job.layouts.at(index);
            ncnn::Mat mat = emptyMat(layout.shape, inputs[index].batchAxis);
            if (layout.type == "int64") {
                fillWithNarrowed(mat, job.inputs[index]);
            } else {
                fill(mat, job.inputs[index].data(), job.inputs[index].size());
            }
            require(extractor.input(inputs[index].name.c_str(), mat) == 0, "ncnn lacks one of the inputs");
        }
        results.assign(wanted.size(), {});
        for (size_t index = 0; index < wanted.size(); ++index) {
            require(extractor.extract(wanted[index].name.c_str(), results[index]) == 0, "ncnn cannot run the model");
        }
    }

    Tensors outputs() const override
    {
        Tensors found;
        for (const ncnn::Mat& mat : results) {
            Bytes& bytes = found.emplace_back();
            for (int channel = 0; channel < mat.c; ++channel) {
                const auto* start = static_cast<const char*>(mat.channel(channel).data);
                bytes.insert(bytes.end(), start, start + bytesOfChannel(mat));
            }
        }
        return found;
    }

    std::string backend() const override { return delegated().taken ? half : "cpu"; }

    // A CPU that cannot compute in half precision still has some weights rounded to it.
    bool isHalf() const override { return job.backend == half; }

    // Each layer knows whether it has half precision on this CPU.
    Share delegated() const override
    {
        Share share;
        for (const ncnn::Layer* layer : net.layers()) {
            if (job.backend == half && layer->type != "Input" && layer->type != "Split") {
                share.taken += layer->support_fp16_storage;
                ++share.all;
            }
        }
        return share;
    }

private:
    // ncnn says nothing of weights that are left over, as when the two files are of different models.
    void loadWeights()
    {
        const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen((job.folder + "/model.bin").c_str(), "rb"), std::fclose);
        require(file && net.load_model(file.get()) == 0, "ncnn cannot load model.bin");
        require(std::fgetc(file.get()) == EOF, "model.bin has more weights than model.param has layers for");
    }

    static void require(bool succeeded, const char* message)
    {
        if (!succeeded) {
            throw std::runtime_error(message);
        }
    }

    const Job& job;
    const std::vector<Blob> inputs, wanted;
    ncnn::Net net;
    std::vector<ncnn::Mat> results;
};

}  // namespace

std::unique_ptr<Session> open(const Job& job)
{
    return std::make_unique<Ncnn>(job);
}
