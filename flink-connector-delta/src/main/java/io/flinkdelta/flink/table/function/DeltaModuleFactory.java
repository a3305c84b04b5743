package io.flinkdelta.flink.table.function;

import io.flinkdelta.flink.table.options.DeltaOptions;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.factories.ModuleFactory;
import org.apache.flink.table.module.Module;

/** The factory for {@code LOAD MODULE delta}. */
@Internal
public final class DeltaModuleFactory implements ModuleFactory {
    @Override
    public String factoryIdentifier() {
        return DeltaOptions.CONNECTOR;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public Module createModule(Context context) {
        FactoryUtil.createModuleFactoryHelper(this, context).validate();
        return new VariantModule();
    }
}
