package io.flinkdelta.flink.table;

import io.flinkdelta.flink.source.DeltaScanSource;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Creates its source only when Flink translates the scan. In batch, Flink first asks for a provider just to check that
 * it is bounded, before it has pushed any projection.
 */
record LazySourceProvider(
        Supplier<DeltaScanSource> source,
        boolean isBounded,
        @Nullable Integer parallelism) implements SourceProvider {
    @Override
    public Source<RowData, ?, ?> createSource() {
        return source.get();
    }

    @Override
    public Optional<Integer> getParallelism() {
        return Optional.ofNullable(parallelism);
    }
}
