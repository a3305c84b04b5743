package io.flinkdelta.table;

import io.flinkdelta.model.NearMatches;
import io.flinkdelta.source.Delivery;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.types.logical.RowType;

/**
 * Serves {@code 'connector' = 'delta'}. It is a source only, so Flink keeps it apart from Delta's
 * own sink, which has the same name.
 */
@PublicEvolving
public final class DeltaTableSourceFactory implements DynamicTableSourceFactory {
    static final String IDENTIFIER = "delta";

    /** Flink's own options, and those of Delta's sink and the retired source, which may share the DDL. */
    private static final Pattern IGNORED = Pattern.compile(
            "connector|property-version|partitions|uid|name|endpoint|token|primary_key|mergeSchema|write\\.mode"
                    + "|checkpoint\\.frequency|checksum\\.enable|credentials\\.source|updateCheckDelayMillis"
                    + "|(delta|scan\\.watermark|sink|file_rolling|schema_evolution|unitycatalog|io\\.unitycatalog)\\..+");

    @Override
    public String factoryIdentifier() {
        return IDENTIFIER;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        // The path has several spellings, so none of them is required.
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return spellings()
                .map(key -> ConfigOptions.key(key).stringType().noDefaultValue())
                .collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        // A compiled plan has the hints merged in, and the catalog's options beside it.
        Map<String, String> ddl = context.getEnrichmentOptions().isEmpty()
                ? DdlWitness.optionsOf(context.getObjectIdentifier())
                : context.getEnrichmentOptions();
        Map<String, String> typed = Hints.resolve(context.getCatalogTable().getOptions(), ddl);
        checkKeys(typed.keySet());
        RowType columns = (RowType) context.getPhysicalRowDataType().getLogicalType();
        ScanOptions options = ScanOptions.parse(typed, columns.getFieldNames());
        Delivery.Execution execution = executionOf(context.getConfiguration());
        return new DeltaTableSource(
                PinnedTable.open(options, execution != Delivery.Execution.BATCH, columns),
                Constraints.of(context.getCatalogTable().getResolvedSchema(), columns),
                execution,
                new ConditionCompiler(context.getConfiguration(), context.getClassLoader()));
    }

    private static Delivery.Execution executionOf(ReadableConfig job) {
        if (job.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH) {
            return Delivery.Execution.BATCH;
        }
        return job.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
                        .filter(interval -> interval.toMillis() > 0 && interval.toMillis() < Long.MAX_VALUE)
                        .isPresent()
                ? Delivery.Execution.CHECKPOINTED
                : Delivery.Execution.STREAMING;
    }

    private static Stream<String> spellings() {
        return Stream.of(Option.values()).flatMap(option -> option.spellings().stream());
    }

    private static void checkKeys(Set<String> keys) {
        List<String> known = spellings().toList();
        for (String key : new TreeSet<>(keys)) {
            if (!known.contains(key)
                    && !FieldSources.KEY.matcher(key).matches()
                    && !IGNORED.matcher(key).matches()) {
                throw new ValidationException(
                        "The Delta source has no option '%s'. The nearest are %s. Correct it or remove it."
                                .formatted(key, NearMatches.of(key, known)));
            }
        }
    }
}
