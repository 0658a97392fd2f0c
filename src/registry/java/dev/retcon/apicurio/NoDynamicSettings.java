package dev.retcon.apicurio;

import io.apicurio.common.apps.config.DynamicConfigPropertyList;
import java.util.List;
import javax.enterprise.context.ApplicationScoped;
import javax.enterprise.inject.Produces;

/** Stands in for Apicurio's index of the settings that can change while it runs, which is not on Maven Central. */
@ApplicationScoped
public class NoDynamicSettings {
    @Produces
    DynamicConfigPropertyList none() {
        return new DynamicConfigPropertyList(List.of());
    }
}
