{# Each log has a path, a pattern or a JSON template, and perhaps the one logger that it is for. #}
<Configuration status="warn">
  <Appenders>
{% for log in logs %}
    <File name="log{{ loop.index }}" fileName="{{ log.path|e }}">
{% if log.template is defined %}
      <JsonTemplateLayout eventTemplateUri="{{ log.template|e }}"/>
{% else %}
      <PatternLayout pattern="{{ log.pattern|e }}" charset="UTF-8"/>
{% endif %}
    </File>
{% endfor %}
  </Appenders>
  <Loggers>
{% for log in logs %}{% if log.logger is defined %}
    <Logger name="{{ log.logger }}" level="{{ log.level|default('info') }}" additivity="false">
      <AppenderRef ref="log{{ loop.index }}"/>
    </Logger>
{% endif %}{% endfor %}
    <Root level="info">
{% for log in logs %}{% if log.logger is undefined %}
      <AppenderRef ref="log{{ loop.index }}"/>
{% endif %}{% endfor %}
    </Root>
  </Loggers>
</Configuration>
