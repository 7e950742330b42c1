// Times one small convolutional network: inference BACKEND ROUNDS
// Prints the least CPU time of one inference in milliseconds, and the sum of the outputs.
#include <armnn/ArmNN.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <numeric>
#include <vector>

using namespace armnn;

int main(int, char** argv)
{
    const TensorInfo image({1, 16, 16, 8}, DataType::Float32), filter({8, 3, 3, 8}, DataType::Float32);
    std::vector<float> weights(filter.GetNumElements()), in(image.GetNumElements()), out(in.size());
    for (size_t i = 0; i < weights.size(); ++i) weights[i] = (static_cast<float>(i * 7 % 11) - 4) / 64;
    for (size_t i = 0; i < in.size(); ++i) in[i] = static_cast<float>(i * 5 % 13) / 13;

    Convolution2dDescriptor convolution;
    convolution.m_DataLayout = DataLayout::NHWC;
    convolution.m_StrideX = convolution.m_StrideY = 1;
    convolution.m_PadLeft = convolution.m_PadRight = convolution.m_PadTop = convolution.m_PadBottom = 1;
    ActivationDescriptor relu;
    relu.m_Function = ActivationFunction::ReLu;

    auto network = INetwork::Create();
    IConnectableLayer* last = network->AddInputLayer(0);
    auto append = [&](IConnectableLayer* layer) {
        last->GetOutputSlot(0).SetTensorInfo(image);
        last->GetOutputSlot(0).Connect(layer->GetInputSlot(0));
        last = layer;
    };
    for (int block = 0; block < 3; ++block) {
        append(network->AddConvolution2dLayer(convolution, ConstTensor(filter, weights), EmptyOptional()));
        append(network->AddActivationLayer(relu));
    }
    append(network->AddOutputLayer(0));

    auto runtime = IRuntime::Create({});
    NetworkId id;
    if (runtime->LoadNetwork(id, Optimize(*network, {argv[1]}, runtime->GetDeviceSpec())) != Status::Success) return 1;

    double least = 1e9;
    for (int round = std::atoi(argv[2]); round > 0; --round) {
        const auto start = std::clock();
        runtime->EnqueueWorkload(id, {{0, ConstTensor(image, in)}}, {{0, Tensor(image, out.data())}});
        least = std::min(least, 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    std::printf("%f %f\n", least, std::accumulate(out.begin(), out.end(), 0.0));
}
