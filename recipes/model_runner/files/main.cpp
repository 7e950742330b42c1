// Runs a model, and prints one line of JSON, which the controller judges. folder.hpp and compare.hpp have the formats.
#include "compare.hpp"
#include "runtime.hpp"

#include <sys/resource.h>

#include <chrono>
#include <fstream>
#include <iostream>
#include <sstream>

namespace {

const char* const usage = "usage: crossfleet-model BACKEND FOLDER RUNS TYPE:ABSOLUTE:RELATIVE... [--threads=N]\n"
                          "       crossfleet-model BACKEND FOLDER 0 --dataset=FOLDER [--threads=N]\n";

// A runtime may call every custom operator CUSTOM, and has no name for one that is newer than itself.
std::string operatorName(const std::string& said, const std::string& folder)
{
    std::string newest, custom;
    for (const auto& [code, name] : operators(folder)) {
        newest = name;
        custom += code != customCode ? "" : custom.empty() ? name : " or " + name;
    }
    return said.empty() ? newest : said == "CUSTOM" ? custom : said;
}

std::string asJson(std::string text)
{
    for (char& letter : text) {
        letter = letter == '"' || letter == '\\' ? '\'' : letter < ' ' || letter > '~' ? ' ' : letter;
    }
    return '"' + text.substr(0, 400) + '"';
}

// The errors against the expected outputs, unless those against one of the alternatives make a better verdict.
Errors compareWithAnswers(const Session& session, const std::string& folder, const std::vector<std::string>& judges)
{
    const Tensors got = session.outputs();
    const auto badness = [](const Errors& errors) { return std::make_pair(errors.hasFault(), errors.undecided > 0); };
    Errors best = compareAll(got, readTensors(folder + "/expected"), judges, session.isHalf());
    for (int number = 0;; ++number) {
        const Tensors answer = readTensors(folder + "/alternative" + std::to_string(number) + "_");
        if (answer.empty()) {
            return best;
        }
        if (const Errors errors = compareAll(got, answer, judges, session.isHalf()); badness(errors) < badness(best)) {
            best = errors;
        }
    }
}

std::string measure(Job& job, int runs, const std::vector<std::string>& judges)
{
    job.layouts = layouts(job.folder, "input");
    job.inputs = readTensors(job.folder + "/input");
    const auto session = open(job);
    // The first run is judged, since a model may keep state. It is not timed, since runtimes finish their setup in it.
    session->run();
    const Errors errors = compareWithAnswers(*session, job.folder, judges);

    std::ostringstream line;
    line << "\"backend\": " << asJson(session->backend()) << ", \"largest_error\": " << errors.largest
         << ", \"wrong\": " << errors.wrong << ", \"not_finite\": " << errors.notFinite
         << ", \"misranked\": " << errors.misranked << ", \"unlike\": " << errors.unlike
         << ", \"undecided\": " << errors.undecided
         << ", \"cosine_distance\": " << 1 - errors.leastCosine << ", \"delegated\": " << session->delegated().taken
         << ", \"operators\": " << session->delegated().all << ", \"microseconds\": [";
    for (int run = 0; run < runs; ++run) {
        const auto start = std::chrono::steady_clock::now();
        session->run();
        line << (run ? ", " : "") << (std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1);
    }
    rusage used{};
    getrusage(RUSAGE_SELF, &used);
    line << "], \"peak_kb\": " << used.ru_maxrss;
    return line.str();
}

// The model may be that of the live release, for which the dataset was not made.
void requireFit(const Job& job)
{
    if (!std::ifstream(job.folder + "/expected0")) {
        throw std::runtime_error("it has no such model");
    }
    const auto own = layouts(job.folder, "input");
    const auto sameType = [](const Layout& one, const Layout& other) { return one.type == other.type; };
    if (!own.empty() && !std::equal(own.begin(), own.end(), job.layouts.begin(), job.layouts.end(), sameType)) {
        throw std::runtime_error("its model takes other inputs than the dataset has");
    }
}

std::string score(Job& job, const std::string& dataset)
{
    job.layouts = layouts(dataset, "input");
    requireFit(job);
    const auto outputs = layouts(job.folder, "output");
    const std::string type = (outputs.empty() ? layouts(dataset, "output") : outputs).at(0).type;
    const Bytes labels = readFile(dataset + "/labels");
    const size_t samples = labels.size() / sizeof(int32_t);
    if (samples == 0) {
        throw std::runtime_error("the dataset has no labels");
    }
    std::vector<std::ifstream> files;
    while (files.size() < job.layouts.size()) {
        auto& file = files.emplace_back(dataset + "/input" + std::to_string(files.size()), std::ios::binary | std::ios::ate);
        job.inputs.emplace_back(std::max<std::streamoff>(file.tellg(), 0) / samples);
        file.seekg(0).exceptions(std::ios::failbit);
    }

    std::optional<double> threshold;
    if (double stored; std::ifstream(job.folder + "/threshold") >> stored) {
        threshold = stored;
    }

    const auto session = open(job);
    size_t right = 0;
    for (size_t sample = 0; sample < samples; ++sample) {
        for (size_t index = 0; index < files.size(); ++index) {
            files[index].read(job.inputs[index].data(), job.inputs[index].size());
        }
        session->run();
        const int64_t predicted = predictedClass(session->outputs().at(0), type, threshold);
        right += predicted == reinterpret_cast<const int32_t*>(labels.data())[sample];
    }
    return "\"right\": " + std::to_string(right) + ", \"samples\": " + std::to_string(samples);
}

std::string work(const std::vector<std::string>& words)
{
    Job job{words[1], words[0]};
    const Bytes signature = readFile(job.folder + "/signature");
    job.signature.assign(signature.begin(), signature.end());
    std::string dataset;
    std::vector<std::string> judges;
    for (auto word = words.begin() + 3; word != words.end(); ++word) {
        const std::string value = word->substr(word->find('=') + 1);
        if (word->rfind("--threads=", 0) == 0) {
            job.threads = std::stoi(value);
        } else if (word->rfind("--dataset=", 0) == 0) {
            dataset = value;
        } else {
            judges.push_back(*word);
        }
    }
    return dataset.empty() ? measure(job, std::stoi(words[2]), judges) : score(job, dataset);
}

}  // namespace

int main(int argc, char** argv)
{
    if (argc < 5) {
        std::cerr << usage;
        return 2;
    }
    std::string fields;
    try {
        fields = work({argv + 1, argv + argc});
    } catch (const Unsupported& error) {
        fields = "\"unsupported\": " + asJson(operatorName(error.what(), argv[2]));
    } catch (const std::exception& error) {
        fields = "\"error\": " + asJson(error.what());
    }
    std::cout << "\ncrossfleet-model: {" << fields << "}" << std::endl;
}
