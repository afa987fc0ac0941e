# Debian's Cucumber is older than Cucumber Expressions, in which half of aruba's steps are written.
# This hands those patterns to the real library for them, and leaves aruba as it is.
unless respond_to?(:ParameterType, true)
  require "cucumber/cucumber_expressions/cucumber_expression"
  require "cucumber/cucumber_expressions/parameter_type_registry"

  Expressions = Cucumber::CucumberExpressions
  TYPES = Expressions::ParameterTypeRegistry.new

  def ParameterType(name:, regexp:, transformer:)
    type = Expressions::ParameterType.new(name, regexp, Object, transformer, false, false)
    TYPES.define_parameter_type(type)
  end

  %i[Given When Then].each do |keyword|
    define_singleton_method(keyword) do |pattern, &body|
      next super(pattern, &body) unless pattern.is_a?(String)

      expression = Expressions::CucumberExpression.new(pattern, TYPES)
      source = expression.regexp.source
      groups = Regexp.new("#{source}|").match("").captures.size
      super(Regexp.new("(?=(.*))#{source}")) do |*given|
        values = expression.match(given.first).map { |argument| argument.value(self) }
        cucumber_instance_exec(true, pattern, *values, *given.drop(groups + 1), &body)
      end
    end
  end
end

require "aruba/cucumber"
