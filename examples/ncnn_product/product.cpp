// Multiplies [[3, 2], [-1, 0]] by [3, 5], with a model of one layer and two threads.
#include <ncnn/net.h>

#include <cstdio>

const char* const layers = "7767517\n"
                           "2 2\n"
                           "Input vector 0 1 vector\n"
                           "InnerProduct product 1 1 vector product 0=2 2=4\n";

// The first 0 says that the weights are plain floats.
const float weights[] = {0, 3, 2, -1, 0};

int main()
{
    ncnn::Net net;
    net.opt.num_threads = 2;
    if (net.load_param_mem(layers) != 0 || net.load_model(reinterpret_cast<const unsigned char*>(weights)) != sizeof weights) {
        return 1;
    }

    ncnn::Mat vector(2), product;
    vector[0] = 3;
    vector[1] = 5;
    ncnn::Extractor extractor = net.create_extractor();
    if (extractor.input("vector", vector) != 0 || extractor.extract("product", product) != 0) {
        return 1;
    }
    std::printf("The product is %g and %g.\n", product[0], product[1]);
}
