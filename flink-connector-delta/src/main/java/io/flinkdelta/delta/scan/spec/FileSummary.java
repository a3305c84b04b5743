package io.flinkdelta.delta.scan.spec;

import io.flinkdelta.common.types.Constant;
import java.util.List;
import org.apache.flink.annotation.Internal;

/**
 * What an aggregated scan needs of a file's live rows.
 *
 * @param values the result of each aggregate that {@linkplain FileAggregate#isOfValues is of values}, in their order
 */
@Internal
public record FileSummary(long rows, List<Constant> values) {
    public FileSummary {
        values = List.copyOf(values);
    }
}
