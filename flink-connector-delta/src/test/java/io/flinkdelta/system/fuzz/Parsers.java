package io.flinkdelta.system.fuzz;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.delta.log.parse.LogParsers;
import io.flinkdelta.format.parquet.reader.ParquetParser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * The parsers by name, and what counts as a finding. None follows a path that it reads, so none leaves the scratch
 * folder.
 */
public final class Parsers {
    static final Map<String, Parser> ALL = new TreeMap<>(Map.of(
            "commit", new LogParsers.OfCommit(),
            "hints", new LogParsers.OfHints(),
            "checkpoint", new LogParsers.OfCheckpoint(),
            "statistics", new LogParsers.OfStatistics(),
            "partition-value", new PartitionValueInput(),
            "deletion-vector", new DeletionVectorParser(),
            "parquet", new ParquetParser(),
            "variant", new VariantParser(),
            "state", new StateParser()));

    private static Parser chosen;
    private static Path scratch;

    private Parsers() {}

    /** Throws unless the input ends in a result or the connector's own error. Returns whether it was a result. */
    static boolean check(Parser parser, byte[] input, Path folder) throws IOException {
        try {
            parser.parse(input, folder);
            return true;
        } catch (FormatException | LimitException refused) {
            return false;
        } catch (DeltaReadException e) {
            // The connector reports an unexpected exception as its own error too, but such an exception shows a missing
            // check.
            if (e.getCause() != null && e.getMessage().contains("unexpected " + e.getCause())) {
                throw e;
            }
            return false;
        }
    }

    /** For Jazzer. Takes a parser's name and a scratch folder. */
    public static void fuzzerInitialize(String[] arguments) {
        chosen = ALL.get(arguments[0]);
        scratch = Path.of(arguments[1]);
    }

    /** For Jazzer. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        check(chosen, input, scratch);
    }
}
