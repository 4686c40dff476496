# On Debian or Ubuntu this needs:
#   apt install g++ make pkg-config libgrpc++-dev libprotobuf-dev protobuf-compiler-grpc
CPPFLAGS += $(shell pkg-config --cflags grpc++ protobuf)
CXXFLAGS += -std=c++17
LDLIBS += $(shell pkg-config --libs grpc++ protobuf)

bot: bot.o bot.pb.o bot.grpc.pb.o
	$(CXX) $^ $(LDLIBS) -o $@

bot.o: CXXFLAGS += -O2
bot.o bot.pb.o bot.grpc.pb.o: bot.pb.h
bot.pb.cc bot.grpc.pb.cc: bot.pb.h ;

bot.pb.h: bot.proto
	protoc --cpp_out=. --grpc_out=. --plugin=protoc-gen-grpc="$$(command -v grpc_cpp_plugin)" $<
