package io.flinkdelta.system.fuzz;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.flink.source.state.EnumeratorStateSerializer;
import io.flinkdelta.flink.source.state.SplitSerializer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** A byte of format version, and the state of a split or an enumerator. What is read must be written again. */
final class StateParser implements Parser {
    @Override
    public List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/state"))) {
            for (Path file : files.filter(each -> each.toString().endsWith(".bin"))
                    .sorted()
                    .toList()) {
                byte[] state = Files.readAllBytes(file);
                byte version = Byte.parseByte(file.toString().replaceAll(".*-v|\\.bin", ""));
                seeds.add(ByteBuffer.allocate(1 + state.length)
                        .put(version)
                        .put(state)
                        .array());
            }
        }
        return seeds;
    }

    @Override
    public void parse(byte[] input, Path scratch) throws IOException {
        if (input.length == 0
                || !(passes(new SplitSerializer(), input) || passes(new EnumeratorStateSerializer(), input))) {
            throw new FormatException("it is neither kind of state");
        }
    }

    private static <T> boolean passes(SimpleVersionedSerializer<T> format, byte[] input) throws IOException {
        T state;
        try {
            state = format.deserialize(input[0], Arrays.copyOfRange(input, 1, input.length));
        } catch (IOException refused) {
            return false;
        }
        return format.serialize(state).length > 0;
    }
}
