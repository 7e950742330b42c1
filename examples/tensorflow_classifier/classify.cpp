// classify GRAPH IMAGE: runs a frozen graph on a file of raw floats, and prints its output.
// The graph has one Placeholder with a full shape, and its last node is its output.
#include <tensorflow/core/framework/graph.pb.h>
#include <tensorflow/core/platform/env.h>
#include <tensorflow/core/public/session.h>

#include <algorithm>
#include <cstring>
#include <iostream>
#include <memory>

namespace tf = tensorflow;

static tf::Status classify(const std::string& graph_file, const std::string& image_file)
{
    tf::GraphDef graph;
    TF_RETURN_IF_ERROR(tf::ReadBinaryProto(tf::Env::Default(), graph_file, &graph));
    const auto& nodes = graph.node();
    const auto input = std::find_if(nodes.begin(), nodes.end(), [](auto& node) { return node.op() == "Placeholder"; });
    if (input == nodes.end()) return tf::errors::InvalidArgument("The graph has no Placeholder.");

    std::string pixels;
    TF_RETURN_IF_ERROR(tf::ReadFileToString(tf::Env::Default(), image_file, &pixels));
    tf::Tensor image(tf::DT_FLOAT, tf::TensorShape(input->attr().at("shape").shape()));
    if (pixels.size() != image.TotalBytes()) {
        return tf::errors::InvalidArgument("The image must have ", image.TotalBytes(), " bytes.");
    }
    std::memcpy(image.data(), pixels.data(), pixels.size());

    const std::unique_ptr<tf::Session> session(tf::NewSession(tf::SessionOptions()));
    TF_RETURN_IF_ERROR(session->Create(graph));
    std::vector<tf::Tensor> outputs;
    TF_RETURN_IF_ERROR(session->Run({{input->name(), image}}, {nodes.rbegin()->name()}, {}, &outputs));

    std::cout << "Scores:";
    const auto scores = outputs[0].flat<float>();
    for (int number = 0; number < scores.size(); ++number) std::cout << " " << scores(number);
    std::cout << "\n";
    return tf::OkStatus();
}

int main(int argc, char** argv)
{
    if (argc != 3) {
        std::cerr << "Usage: classify GRAPH IMAGE\n";
        return 2;
    }
    const auto status = classify(argv[1], argv[2]);
    if (!status.ok()) std::cerr << status.ToString() << "\n";
    return status.ok() ? 0 : 1;
}
