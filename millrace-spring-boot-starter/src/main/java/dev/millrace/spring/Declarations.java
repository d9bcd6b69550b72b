package dev.millrace.spring;

import dev.millrace.Millrace;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.failure.Code;
import dev.millrace.spi.source.Source;
import dev.millrace.view.View;
import java.util.ArrayList;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Hands the sources, views and collections to Millrace once every bean exists. Millrace itself depends on none of them,
 * so they may inject anything, even beans that inject Millrace.
 */
record Declarations(Millrace millrace, MillraceProperties properties, ConfigurableListableBeanFactory beans)
        implements SmartInitializingSingleton {

    @Override
    public void afterSingletonsInstantiated() {
        // Only now have the application's migrations made its tables.
        var sources = new ArrayList<>(beans.getBeansOfType(Source.class).values());
        properties.sources().forEach((name, given) -> sources.add(new StoreChoice(beans).source(name, given)));
        millrace.declareSources(sources);
        var views = new ArrayList<View<?>>();
        beans.getBeansOfType(View.class).forEach((name, view) -> {
            views.add(view);
            // A fold that called a bean after its destruction would park its key, so Millrace is closed before that.
            for (String instance : beans.getBeanNamesForType(Millrace.class)) {
                beans.registerDependentBean(name, instance);
            }
        });
        millrace.declare(views);
        for (CollectionDefinition<?> collection :
                beans.getBeansOfType(CollectionDefinition.class).values()) {
            millrace.collection(collection);
            if (!millrace.collections().contains(collection)) {
                throw Code.INVALID_CONFIGURATION.failure(
                        "collection " + collection.name() + " is declared twice; keep one");
            }
        }
    }
}
