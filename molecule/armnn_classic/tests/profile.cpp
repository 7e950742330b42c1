// Prints the profiler's events for one inference.
#include <armnn/ArmNN.hpp>

#include <iostream>

int main()
{
    using namespace armnn;
    const TensorInfo info({1}, DataType::Float32);
    auto network = INetwork::Create();
    auto& slot = network->AddInputLayer(0)->GetOutputSlot(0);
    slot.SetTensorInfo(info);
    slot.Connect(network->AddOutputLayer(0)->GetInputSlot(0));

    auto runtime = IRuntime::Create({});
    NetworkId id;
    runtime->LoadNetwork(id, Optimize(*network, {Compute::CpuRef}, runtime->GetDeviceSpec()));
    auto profiler = runtime->GetProfiler(id);
    profiler->EnableProfiling(true);
    float in = 1, out = 0;
    runtime->EnqueueWorkload(id, {{0, ConstTensor(info, &in)}}, {{0, Tensor(info, &out)}});
    profiler->AnalyzeEventsAndWriteResults(std::cout);
}
