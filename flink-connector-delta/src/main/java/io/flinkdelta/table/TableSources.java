package io.flinkdelta.table;

import io.flinkdelta.model.NearMatches;
import io.flinkdelta.storage.Location;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.logical.RowType;

/** Makes the source of a declared table, for the connector's factory and the catalog's. */
@Internal
public final class TableSources {
    /** Flink's own options, and those of Delta's sink and the retired source, which may share the DDL. */
    private static final Pattern IGNORED = Pattern.compile(
            "connector|property-version|partitions|uid|name|endpoint|token|primary_key|mergeSchema|write\\.mode"
                    + "|checkpoint\\.frequency|checksum\\.enable|credentials\\.source|updateCheckDelayMillis"
                    + "|(delta|scan\\.watermark|sink|file_rolling|schema_evolution|unitycatalog|io\\.unitycatalog)\\..+");

    private TableSources() {}

    /** Takes the options that {@link Hints} leaves, and whether a catalog declared the columns, and not a user. */
    public static DynamicTableSource create(
            DynamicTableFactory.Context context, Map<String, String> typed, boolean isFromCatalog) {
        RowType columns = (RowType) context.getPhysicalRowDataType().getLogicalType();
        Session session = new Session(context.getConfiguration());
        ScanOptions options = parse(typed, columns.getFieldNames(), session.zone());
        DeclaredTable table = new DeclaredTable(
                TablePaths.locate(options.path()), options, columns, !session.isBatch(), isFromCatalog);
        return new DeltaTableSource(
                PinnedTable.open(table),
                Constraints.of(context.getCatalogTable().getResolvedSchema(), columns),
                session,
                new ConditionCompiler(session, context.getClassLoader()));
    }

    /** The folder that an option names. */
    public static Location locate(String key, String path) {
        return TablePaths.locate(new Setting<>(key, path, path));
    }

    /** Fails on options that no table can have. */
    public static void check(Map<String, String> typed) {
        parse(typed, List.of(), ZoneOffset.UTC);
    }

    static ScanOptions parse(Map<String, String> typed, List<String> columns, ZoneId sessionZone) {
        checkKeys(typed.keySet());
        return ScanOptions.parse(typed, columns, sessionZone);
    }

    static Stream<String> spellings() {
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
