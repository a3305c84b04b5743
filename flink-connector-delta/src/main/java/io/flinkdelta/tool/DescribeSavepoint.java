package io.flinkdelta.tool;

import io.flinkdelta.flink.internals.SavepointFile;
import io.flinkdelta.flink.source.state.EnumeratorStateSerializer;
import io.flinkdelta.flink.source.state.StoredPosition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.PublicEvolving;

/**
 * Prints the table and the position of each Delta source in a savepoint or a checkpoint.
 *
 * <pre>flink run -c io.flinkdelta.tool.DescribeSavepoint flink-sql-connector-delta-0.1.0.jar SAVEPOINT</pre>
 */
@PublicEvolving
public final class DescribeSavepoint {
    private DescribeSavepoint() {}

    /** Takes the path of the savepoint. */
    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 1) {
            throw new IllegalArgumentException("Give one argument: the path of a savepoint or a checkpoint.");
        }
        describe(arguments[0]).forEach(System.out::println);
    }

    static List<String> describe(String savepoint) throws IOException {
        List<String> lines = new ArrayList<>();
        for (SavepointFile.SourceState source : SavepointFile.readSources(savepoint)) {
            lines.add(source.operator());
            byte[] bytes = new byte[source.bytes().remaining()];
            source.bytes().get(bytes);
            try {
                StoredPosition.describe(new EnumeratorStateSerializer().deserialize(source.version(), bytes))
                        .forEach(line -> lines.add("  " + line));
            } catch (IOException otherBytes) {
                lines.add("  This is another connector's source, or the state of a later version of this one.");
            }
        }
        return lines.isEmpty() ? List.of("The savepoint has no state of a source.") : lines;
    }
}
