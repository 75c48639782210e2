// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_OBJECT_SPEC_H
#define SLICING_OBJECT_SPEC_H

#include "slicing-setting.h"

#include "ns3/object.h"

#include <filesystem>
#include <optional>
#include <set>

namespace ns3::slicing
{

/// An object of a scenario, with its attributes checked, from which any number can be made.
struct ObjectSpec
{
    struct Attribute
    {
        Ptr<const AttributeValue> GetValue() const;

        std::string name;
        Ptr<const AttributeValue> value; //!< null for an object
        std::shared_ptr<const ObjectSpec> object;
    };

    TypeId type;
    std::string place;
    std::vector<Attribute> attributes;

    /// \return a new object, which shares none of its parts with another
    Ptr<Object> CreateObject() const;

    /// Sets the attributes on an object that exists.
    void ApplyTo(Object& target) const;

    /// \return the names of the attributes that it sets
    std::set<std::string> GetNames() const;

    template <typename T>
    Ptr<T> Create() const
    {
        return DynamicCast<T>(CreateObject());
    }
};

/// Turns the tables of a scenario into specs, and finds the files that they name.
class ObjectSpecReader
{
  public:
    /// \param folders where files are looked for, in this order
    explicit ObjectSpecReader(std::vector<std::filesystem::path> folders);

    /**
     * Reads a table whose keys are attributes of a given type.
     * \param otherKeys keys that the caller has taken, to suggest in place of a misspelt one
     */
    ObjectSpec ReadAs(TypeId type,
                      const Setting& table,
                      const std::vector<std::string>& otherKeys = {});

    /**
     * Reads a table whose Type names a descendant of the base.
     * \param fallback the type of a table without Type
     */
    ObjectSpec ReadTyped(TypeId base, Setting table, std::optional<TypeId> fallback = {});

    /// Takes `ns3::slicing::Type::Key=value` in place of that key in the file's tables of the type.
    void OverrideType(const std::string& assignment);

    /// \return the files that the specs name
    const std::set<std::string>& GetFiles() const;

  private:
    ObjectSpec::Attribute ReadAttribute(const Setting& setting,
                                        Ptr<const AttributeChecker> checker);
    std::string FindFile(const Setting& setting);

    std::vector<std::filesystem::path> m_folders;
    std::set<std::string> m_files;
    std::vector<std::pair<TypeId, Setting>> m_typeOverrides;
};

/// \return the descendant of the base that a setting names
TypeId ReadType(TypeId base, const Setting& name);

/// Throws the Error for a key that is not among the known ones.
[[noreturn]] void RefuseKey(const Setting& setting,
                            const std::string& owner,
                            const std::vector<std::string>& known);

} // namespace ns3::slicing

#endif // SLICING_OBJECT_SPEC_H
