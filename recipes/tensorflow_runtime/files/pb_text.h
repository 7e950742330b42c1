#include <string>

#include "absl/strings/str_replace.h"
#include "tensorflow/core/framework/attr_value.pb.h"
#include "tensorflow/core/framework/tensor.pb.h"
#include "tensorflow/core/framework/types.pb.h"
#include "tensorflow/core/platform/protobuf.h"

#ifndef CROSSFLEET_PB_TEXT
#define CROSSFLEET_PB_TEXT
namespace tensorflow {

inline const char* EnumName_DataType(DataType type) { return DataType_Name(type).c_str(); }

inline bool ProtoParseFromString(const std::string& text, protobuf::Message* message)
{
    // The default of one attribute is a line end within quotes, which only upstream's reader takes.
    return protobuf::TextFormat::ParseFromString(absl::StrReplaceAll(text, {{"\n", "\\n"}}), message);
}

}  // namespace tensorflow
#endif
