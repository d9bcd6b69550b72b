package dev.millrace.spring;

import java.util.List;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;

/** Gives each context of Spring's test framework a {@link TestDirectory}. Only that framework loads this class. */
final class TestContexts implements ContextCustomizerFactory {
    @Override
    public ContextCustomizer createContextCustomizer(Class<?> test, List<ContextConfigurationAttributes> attributes) {
        return new DirectoryCustomizer();
    }

    /** All are equal, so that tests go on sharing their contexts. */
    private record DirectoryCustomizer() implements ContextCustomizer {
        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration test) {
            if (context.getBeanFactory() instanceof BeanDefinitionRegistry beans) {
                beans.registerBeanDefinition(TestDirectory.BEAN, new RootBeanDefinition(TestDirectory.class));
            }
        }
    }
}
