package io.flinkdelta.flink.table.options;

import io.flinkdelta.common.error.NameSuggestions;
import io.flinkdelta.common.types.VariantPath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/** Parses the options {@code fields.<column>.source}. */
final class FieldSourceOptions {
    static final Pattern KEY = Pattern.compile("fields\\.(.+)\\.source");

    private FieldSourceOptions() {}

    /** Returns the paths by the name of the declared column. A path's first step is a column of the table. */
    static Map<String, VariantPath> parse(OptionReader options, List<String> declared) {
        Map<String, VariantPath> sources = new HashMap<>();
        Map<String, ConfigOption<String>> optionByColumn = new HashMap<>();
        for (String key : options.keys()) {
            Matcher matcher = KEY.matcher(key);
            if (matcher.matches()) {
                ConfigOption<String> option =
                        ConfigOptions.key(key).stringType().noDefaultValue();
                VariantPath path = options.parse(
                                option,
                                "a column or a path in one, such as payload.contacts[0]['first name']",
                                FieldSourceOptions::parsePath)
                        .orElseThrow();
                String column = findColumn(options.quote(option), matcher.group(1), declared);
                ConfigOption<String> earlier = optionByColumn.put(column, option);
                if (earlier != null && !path.equals(sources.get(column))) {
                    throw options.contradiction(earlier, option);
                }
                sources.put(column, path);
            }
        }
        return sources;
    }

    private static @Nullable VariantPath parsePath(String text) {
        VariantPath path = VariantPath.parse(text.startsWith("[") ? text : "." + text);
        return path.first() instanceof VariantPath.Key ? path : null;
    }

    private static String findColumn(String option, String name, List<String> declared) {
        List<String> matches = declared.contains(name)
                ? List.of(name)
                : declared.stream().filter(name::equalsIgnoreCase).toList();
        if (matches.size() != 1) {
            throw new ValidationException(
                    "The option %s feeds `%s`, which is not a physical column of the DDL. The nearest are %s."
                            .formatted(option, name, NameSuggestions.nearest(name, declared)));
        }
        return matches.get(0);
    }
}
